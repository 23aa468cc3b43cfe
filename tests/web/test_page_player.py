"""In Chromium: a video that the preview cannot copy plays at once, and then in full."""

from fractions import Fraction

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from funny.media import conversion, preview
from tests.web.steps import player_time, upload

pytestmark = pytest.mark.models


def write_video(path, codec, seconds=4):
    with av.open(path, "w") as file:
        video = file.add_stream(codec, 10, width=128, height=64)
        for number in range(10 * seconds):
            frame = av.VideoFrame.from_ndarray(np.full((64, 128, 3), 5 * number, "u1"), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, 10)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
    return path


def plays(page, address):
    page.wait_for_function(
        """(address) => { const video = document.querySelector('#player video');
            return video?.currentSrc.includes(address) && video.videoWidth === 128; }""",
        arg=address,
    )


def newest_job(server, title):
    return [job for job in server.jobs.jobs.values() if job.title == title][-1]


def test_the_visitors_own_file_plays_and_a_reload_has_it_converted(page, server, tmp_path):
    upload(page, write_video(tmp_path / "own.mp4", "libvpx-vp9"))
    plays(page, "blob:")
    expect(page.locator("#exports button").first).to_be_visible()
    job = newest_job(server, "own.mp4")
    assert not conversion.ready_video(job.clip)
    page.reload()
    plays(page, "video.mp4")
    expect(page.locator(".converting")).to_be_hidden()
    assert len(list(preview.decoded(conversion.ready_video(job.clip), "video"))) == 40


def test_stills_play_until_a_video_that_no_browser_knows_is_converted(page, server, tmp_path):
    page.route("**/conversion", lambda route: route.fulfill(json={"fraction": 0.25}))
    upload(page, write_video(tmp_path / "old.mp4", "mpeg4"))
    plays(page, "preview.mp4")
    expect(page.locator(".converting")).to_contain_text("converted: 25%")
    page.evaluate("document.querySelector('#player video').currentTime = 2.5")
    page.unroute("**/conversion")
    plays(page, "video.mp4")
    assert player_time(page) == 2.5
