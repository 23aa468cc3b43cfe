import hashlib

import pytest

from funny.core.errors import BadInput, FunnyError
from funny.library import browse, clips, importers, lehrer, sources
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.web.tabs import examples
from tests.library.support import archive, sizes, stored_analysis
from tests.support import SKETCH, Server, sound_of, write_media, written

SPEECH = "Remarks\n" + "THE PRESIDENT: My hat is late. (Laughter.)\nMRS. OBAMA: What?\n" * 3


def test_the_pinned_hashes_are_those_of_the_real_files(data):
    for track in lehrer.TRACKS:
        assert (
            hashlib.sha256((data / "lehrer" / track.file).read_bytes()).hexdigest() == track.sha256
        )


def test_another_recording_is_refused(own_library, mirror, tmp_path):
    mirror[lehrer.TRACKS[0].download.path] = b"another"
    with pytest.raises(FunnyError, match="not the file that was expected"):
        importers.add("lehrer")
    with pytest.raises(BadInput, match="no unchanged copy"):
        importers.add("lehrer", written(tmp_path / "own" / lehrer.TRACKS[0].file, "another").parent)


@pytest.mark.models
def test_the_starters_give_a_public_visitor_a_clip_lines_and_speakers(
    own_library, mirror, configure, tmp_path, monkeypatch
):
    content = write_media(tmp_path / "own.mp4", sound_of(SKETCH, 0, 25)).read_bytes()
    track = lehrer.Track("talk", "A Talk", "talk.mp3", 18, hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(lehrer, "TRACKS", [track])
    mirror[track.download.path] = content
    (speeches,) = sources.DOWNLOADS["white-house"]
    mirror[speeches.path] = archive("x/a_MASTER_President/2011-01-02.txt", SPEECH)
    configure(starter_datasets=True)
    importers.add_starters(sizes(own_library))

    public = Library(public=True)
    example = clips.examples(public)[0]
    assert (example.title, example.synthetic) == ("A Talk", False) and "Lehrer" in example.credit
    analysis = stored_analysis(public, example=example.slug)
    assert analysis.duration == pytest.approx(18, abs=0.2) and analysis.laughs
    assert {moment.speaker for moment in analysis.moments if moment.speech} == {"Tom Lehrer"}
    assert browse.episode_of(public, browse.quiz_line(public, 0)).line["dataset"] == "lehrer"
    (line, *_) = browse.page(public, Filter(dataset="lehrer", label="laugh", gallery=True))
    with Server(public=True) as server:
        video = server.http.get(clips.playback(line).video)
        assert video.headers["content-type"] == "video/mp4" and len(video.content) > 10_000
        assert server.http.get(example.poster).text.startswith("<svg")
        assert server.http.get("/ui/explore?search=hat").text.count("<mark>hat</mark>") >= 3
        assert "A Talk" in server.http.get("/ui/examples").text
        job = examples.open_job(server.app.state.site, example.slug, 0)
        assert job.finished.is_set() and job.clip.analysis.moments == analysis.moments
        compared = server.http.get("/ui/characters?dataset=white-house").text
        assert "President Obama" in compared and "My hat is late." in compared
