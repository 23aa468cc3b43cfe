from dataclasses import astuple

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import funny
from funny.core import sample
from funny.core.errors import Cancelled
from funny.core.records import Request
from funny.media.recording import Workspace
from funny.pipeline import analysing
from funny.text.captions import plain_words
from funny.text.subtitles import read_subtitles
from funny.training.metrics import event_counts, f1
from tests.support import (
    RATE,
    SCRIPT,
    SKETCH,
    SUBTITLES,
    blank_frames,
    noise,
    sound_of,
    write_media,
    written,
)

pytestmark = pytest.mark.models

TRUTH = read_subtitles(SUBTITLES)


def assert_ends_are_right(moments, slack):
    ends = np.array([moment.end for moment in moments if moment.speech])
    assert max(np.abs(ends - line.end).min() for line in TRUTH) <= slack


def test_a_video_alone_gives_laughs_lines_scores_and_pies():
    analysis = funny.analyze(SKETCH)
    laughs = [(laugh.start, laugh.end) for laugh in analysis.laughs]
    assert f1(event_counts(laughs, sample.sketches()["smart-fridge"].laughs)) == 1
    said, heard = (plain_words(" ".join(x.text for x in xs)) for xs in (TRUTH, analysis.moments))
    assert Levenshtein.distance(said, heard) <= 0.05 * len(said)
    assert_ends_are_right(analysis.moments, 0.35)
    for moment in analysis.moments:
        assert 0 < moment.score < 1 and 0 < moment.expected_laugh_seconds <= 3
        assert sum(astuple(moment.shares)) == pytest.approx(1) and min(astuple(moment.shares)) > 0
        change = moment.score - analysis.threshold
        assert sum(astuple(moment.contributions)) == pytest.approx(change, abs=0.001)
    effects = np.abs([astuple(moment.contributions) for moment in analysis.moments])
    shares = np.array([astuple(moment.shares) for moment in analysis.moments])
    assert np.abs(shares - effects / effects.sum(1, keepdims=True)).mean() <= 0.08
    assert sum(bool(moment.heard_laugh_seconds) for moment in analysis.moments) == len(laughs)


def test_a_pasted_transcript_is_timed_against_the_recording(tmp_path):
    script = written(tmp_path / "a.txt", "\n".join(f"{x.speaker}: {x.text}" for x in TRUTH))
    analysis = funny.analyze(SKETCH, script=script)
    assert " ".join(m.text for m in analysis.moments) == " ".join(line.text for line in TRUTH)
    assert analysis.moments[0].speaker == "June"
    assert_ends_are_right(analysis.moments, 0.3)
    assert "script lacks" not in " ".join(analysis.notes)


def test_speech_that_a_script_lacks_is_transcribed_and_noted():
    analysis = funny.analyze(SKETCH, script_text=TRUTH[0].text)
    (note,) = (note for note in analysis.notes if "script lacks" in note)
    first, second, *_ = (moment.text for moment in analysis.moments if moment.text)
    assert first == TRUTH[0].text and first not in note and second in note


def test_precise_timing_trims_a_cue_that_outstays_its_words(tmp_path):
    cue = f"1\n00:00:00,000 --> 00:00:{TRUTH[0].end + 0.2:06.3f}\n{TRUTH[0].text}\n"
    moment = funny.analyze(SKETCH, written(tmp_path / "a.srt", cue), precise=True).moments[0]
    assert (moment.start, moment.end) == pytest.approx((TRUTH[0].start, TRUTH[0].end), abs=0.2)


def test_embedded_subtitles_give_one_moment_a_cue(tmp_path):
    analysis = funny.analyze(write_media(tmp_path / "a.mkv", sound_of(SKETCH), subtitles=SUBTITLES))
    assert [(m.speaker, m.text) for m in analysis.moments] == [(x.speaker, x.text) for x in TRUTH]
    assert {moment.shares.vision for moment in analysis.moments} == {0}
    assert "no video" in " ".join(analysis.notes)


def test_a_script_is_scored_from_its_words_alone(tmp_path):
    analysis = funny.analyze(written(tmp_path / "a.txt", SCRIPT))
    assert [astuple(moment.shares) for moment in analysis.moments] == [(0, 0, 1)] * 3
    assert "estimated" in " ".join(analysis.notes) and not analysis.laughs


def test_a_line_knows_nothing_of_later_lines(tmp_path):
    short = funny.analyze(written(tmp_path / "a.txt", SCRIPT))
    long = funny.analyze(written(tmp_path / "b.txt", SCRIPT + "BEN: (Laughter) That is hilarious!"))
    assert [m.score for m in long.moments[:3]] == pytest.approx(
        [m.score for m in short.moments], abs=0.01
    )


@pytest.mark.parametrize("line", [TRUTH[1], TRUTH[3], TRUTH[6]], ids=lambda line: line.text[:12])
@pytest.mark.parametrize("outstay", [0, 1.5])
def test_the_score_is_blind_to_the_laugh(data, tmp_path, line, outstay):
    start, end = (f"00:00:{time:06.3f}" for time in (line.start, line.end + outstay))
    cue = written(tmp_path / "a.srt", f"1\n{start} --> {end}\n{line.text}\n")
    laugh = sound_of(data / "recordings" / "standup-1.opus")
    first, last = np.loadtxt(data / "recordings" / "standup-1.txt", usecols=(0, 1))[0]
    scores = []
    for tail in (laugh[round(first * RATE) : round(last * RATE)], np.zeros(3 * RATE)):
        file = write_media(tmp_path / "a.wav", np.append(sound_of(SKETCH, 0, line.end), tail))
        scores += [moment.score for moment in funny.analyze(file, cue).moments if moment.speech]
    assert abs(scores[0] - scores[1]) <= 0.05


@pytest.mark.parametrize("kind", ["silence", "music", "laughter"])
def test_no_words_are_invented(tmp_path, kind):
    time = np.arange(6 * RATE) / RATE
    pitch = 220 * 2 ** (np.array([0, 4, 7, 12])[(3 * time).astype(int) % 4] / 12)
    sound = {
        "silence": 0 * time,
        "music": sum(np.sin(2 * np.pi * n * pitch * time) / n for n in (1, 2, 3)) / 5,
        "laughter": np.tile(sound_of(sample.LAUGHTER), 2),
    }[kind]
    analysis = funny.analyze(write_media(tmp_path / "a.wav", sound))
    assert not any(moment.text for moment in analysis.moments)
    assert bool(analysis.laughs) == (kind == "laughter")
    assert "No speech was found." in analysis.notes


def test_a_silent_stretch_is_scored_and_marked(shelf):
    (gag,) = (moment for moment in shelf.analysis.moments if not moment.speech)
    assert gag.shares.text == 0 and gag.heard_laugh_seconds > 1
    assert "no labels check" in " ".join(shelf.analysis.notes)


def test_what_is_missing_is_noted(tmp_path):
    mute = funny.analyze(write_media(tmp_path / "a.mp4", frames=blank_frames(4)))
    assert "no audio track" in mute.notes[0] and astuple(mute.moments[0].shares) == (0, 1, 0)
    assert "too short" in funny.analyze(write_media(tmp_path / "b.wav", noise(0.3))).notes[0]
    (cut := tmp_path / "c.mp4").write_bytes(SKETCH.read_bytes()[:200_000])
    truncated = funny.analyze(cut)
    assert "truncated" in truncated.notes[0] and truncated.moments
    german = "Ich habe gestern ein Buch über Schwerkraft gelesen. Konnte es einfach nicht weglegen."
    assert "other than English" in funny.analyze(written(tmp_path / "d.txt", german)).notes[-1]


def test_results_arrive_early_and_a_cancel_stops_them(tmp_path):
    workspace = Workspace(tmp_path)
    steps = analysing.stream(Request(SKETCH), workspace)
    early = next(step.clip.analysis for step in steps if step.clip.analysis.laughs)
    assert not early.moments
    workspace.cancel.set()
    with pytest.raises(Cancelled):
        list(steps)


def test_one_bad_file_does_not_stop_the_others(tmp_path, command):
    files = written(tmp_path / "a.mp4", "text"), tmp_path / "absent.mp4", SUBTITLES
    status, results = command("analyze", *files, "--json")
    assert status == 1 and [result["file"] for result in results] == list(map(str, files))
    assert [set(result) for result in results[:2]] == [{"file", "error"}] * 2
    assert {"duration", "notes", "laughs", "moments"} <= results[2].keys()
    status, printed = command("analyze", SUBTITLES)
    assert status == 0 and "Walter: I have an interview with the fridge." in printed


def test_the_channels_method_needs_stereo_and_drops_the_music(tmp_path, command):
    voice, laugh = sound_of(SKETCH, 0, 3.5), sound_of(sample.LAUGHTER, 0.3, 1.8)
    tune = 0.1 * np.sin(np.arange(len(laugh)) * 0.3) * np.sin(np.arange(len(laugh)) * 0.002)
    events = [tune if n in (4, 15) else np.roll(laugh, 900 * n) for n in range(24)]
    middle = np.tile(np.append(voice, 0 * laugh), len(events))
    side = np.concatenate([np.append(0 * voice, event) for event in events])
    stereo = write_media(tmp_path / "a.wav", [middle + side, middle - side])
    _, (found, mono) = command("laughs", stereo, SKETCH, "--method", "channels", "--json")
    assert [laugh["start"] // 5 for laugh in found["laughs"]] == [
        n for n in range(24) if n not in (4, 15)
    ]
    assert "mono" in mono["error"]
