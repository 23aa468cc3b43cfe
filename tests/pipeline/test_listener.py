from dataclasses import replace

import pytest

import funny
from funny.core import sample
from funny.core.records import Request
from funny.media.recording import Recording, Workspace
from funny.pipeline import saved
from funny.pipeline.listener import Listener
from funny.text.subtitles import read_subtitles
from tests.support import SKETCH, SUBTITLES, sound_of, write_media, written

pytestmark = pytest.mark.models

TRUTH = read_subtitles(SUBTITLES)


def listened(folder, **options):
    request = Request(SKETCH, **options)
    listener = Listener(request, Recording(request, Workspace(folder)))
    return listener.listen(), listener


def test_late_subtitles_are_put_back(tmp_path):
    cues = (f"00:00:{x.start + 7:06.3f} --> 00:00:{x.end + 7:06.3f}\n{x.text}\n\n" for x in TRUTH)
    lines, listener = listened(tmp_path, subtitles=written(tmp_path / "a.srt", "".join(cues)))
    assert [x.start for x in lines] == pytest.approx([x.start for x in TRUTH], abs=0.2)
    assert "s earlier" in " ".join(listener.notes)


def test_the_subtitles_of_another_clip_give_way_to_the_transcript(tmp_path):
    lines, listener = listened(tmp_path, subtitles=sample.FOLDER / "good-news.srt")
    assert listener.lines_from == "transcript" and "do not match" in " ".join(listener.notes)
    assert "fridge" in " ".join(word.text for line in lines for word in line.words)


def test_precise_timing_gives_each_word_its_own_time(tmp_path):
    lines, _ = listened(tmp_path, subtitles=SUBTITLES, precise=True)
    assert [" ".join(word.text for word in line.words) for line in lines] == [x.text for x in TRUTH]
    times = [time for word in lines[0].words for time in (word.start, word.end)]
    assert times == sorted(times) and (times[0], times[-1]) == (lines[0].start, lines[0].end)


def test_unclear_speech_is_a_moment_that_keeps_its_laugh(monkeypatch):
    monkeypatch.setattr("funny.speech.whisper.MIN_LOG_PROBABILITY", 1)
    monkeypatch.setattr("funny.speech.whisper.STRICT_LOG_PROBABILITY", 1)
    analysis = funny.analyze(SKETCH)
    assert not any(moment.text for moment in analysis.moments)
    heard = sum(moment.heard_laugh_seconds for moment in analysis.moments if moment.unclear)
    assert heard == pytest.approx(sum(x.end - x.start for x in analysis.laughs), abs=0.05)
    assert "could not be made out" in " ".join(analysis.notes)


def test_an_audience_that_never_laughs_reads_zero(tmp_path):
    file = write_media(tmp_path / "a.wav", sound_of(SKETCH, 0, TRUTH[0].end))
    told = funny.analyze(file, audience=True, language="English")
    assert {moment.heard_laugh_seconds for moment in told.moments} == {0}
    assert "No audience" not in " ".join(told.notes) and told.recording
    untold = written(tmp_path / "a.json", saved.to_json(replace(told, audience=False)))
    assert funny.analyze(untold, audience=True).has_audience
