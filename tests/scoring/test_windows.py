from types import SimpleNamespace

import numpy as np
import pytest

from funny.core.records import Line
from funny.laughter.detector import Heard
from funny.scoring.cues import audio_cues, vision_cues
from funny.scoring.windows import Window, window_for
from tests.support import RATE, noise

pytestmark = pytest.mark.models  # The detector's records come with PyTorch.
FRAMES = np.random.default_rng(0).integers(1, 255, (12, 140, 140, 3), np.uint8)


def recording_of(sound, frames=FRAMES, late=0):
    return SimpleNamespace(
        duration=len(sound) / RATE,
        audio=lambda start, end: sound[max(0, round(start * RATE)) : round(end * RATE)],
        frames=lambda start, end: {s: frames[s] for s in range(12) if start <= s <= end},
        frame_times=lambda start, end: {s: s + late for s in range(12) if start <= s <= end},
    )


def voice(seconds, hertz, level=0.1):
    return (level * np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)).astype("f")


def test_a_key_frame_counts_at_the_time_it_was_taken():
    heard = Heard(speech=((0, 5.2),), laughter=((2.2, 2.6),))
    window = window_for(Line(3, 5.2, "Hello."), recording_of(noise(8), late=0.4), heard)
    assert list(window.frames) == [0, 1, 3, 4]


@pytest.mark.parametrize("cue_end", [5.5, 7])
def test_the_window_is_identical_whatever_follows_the_line(cue_end):
    said, line = noise(5.5), Line(2, cue_end, "Five words in this line.")
    later_frames = np.concatenate([FRAMES[:6], 0 * FRAMES[6:]])
    futures = [
        (np.zeros(3 * RATE), Heard(speech=((0, 5.5),)), FRAMES),
        (noise(3, 0.5, 1), Heard(speech=((0, 5.5),), laughter=((5.6, 8),)), later_frames),
        (noise(3, 0.5, 2), Heard(speech=((0, 5.5), (7.2, 8.5))), later_frames),
    ]
    first, *others = (
        window_for(line, recording_of(np.append(said, tail), frames), heard)
        for tail, heard, frames in futures
    )
    for window in others:
        assert np.array_equal(window.sound, first.sound)
        assert np.array_equal(list(window.frames.values()), list(first.frames.values()))
        assert (window.end, window.words, window.spoken_seconds) == (5.5, 5, 3.5)


def test_cues_hear_a_raised_voice_but_not_the_last_moment():
    def cues(ending, last):
        return audio_cues(Window(5, np.concatenate([voice(4, 120), ending, last]), {}, 6, 2))

    flat, raised = (cues(end, voice(0.3, 120)) for end in (voice(0.7, 120), voice(0.7, 200, 0.3)))
    assert (raised - flat)[2:, 1].min() > 1  # the loudness and the pitch of the last words
    assert np.array_equal(cues(voice(0.7, 120), noise(0.3, 0.9)), flat)


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_has_nothing_to_judge(level):
    frame = np.zeros((140, 140, 3), np.uint8)
    frame[30:110] = level  # letterboxed
    assert not vision_cues(dict.fromkeys(range(8), frame)).any()


def test_cues_see_a_cut_but_not_one_across_a_laugh():
    dark, bright = FRAMES[0] // 4, FRAMES[0] // 4 + 150
    assert vision_cues({0: dark, 1: bright})[2, 0] > 0 == vision_cues({0: dark, 3: bright})[2, 0]
