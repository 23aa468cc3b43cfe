import re

from benchmarks import speakers as benchmark
from funny.text.names import canonical_names
from funny.text.subtitles import read_subtitles
from tests.support import SKETCH, SUBTITLES, written


def script_of(lines):
    return "\n".join(f"{line.speaker}: {line.text}" for line in lines)


def test_speakers_survive_directions_cut_scenes_and_missing_lines(tmp_path, command):
    truth = read_subtitles(SUBTITLES)
    bare = written(tmp_path / "a.srt", re.sub(r"[A-Z]+: ", "", SUBTITLES.read_text()))
    cut = "\n[Scene: the roof]\nPostman: This whole scene was dropped before the broadcast.\n"
    script = written(tmp_path / "a.txt", script_of(truth[:4]) + cut + script_of(truth[4:-1]))
    status, (result,) = command("speakers", bare, script, "--json")
    assert status == 0
    assert [line["speaker"] for line in result["lines"]] == [x.speaker for x in truth[:-1]] + [None]
    assert [line["start"] for line in result["lines"]] == [line.start for line in truth]


def test_another_episodes_script_names_nobody(tmp_path, command):
    bare = written(tmp_path / "a.srt", re.sub(r"[A-Z]+: ", "", SUBTITLES.read_text()))
    other = script_of(read_subtitles(SUBTITLES.with_name("open-mic.srt")))
    _, (result,) = command("speakers", bare, written(tmp_path / "a.txt", other), "--json")
    assert {line["speaker"] for line in result["lines"]} == {None}


def test_transcribed_speech_gets_speakers_too(tmp_path, command):
    script = written(tmp_path / "a.txt", script_of(truth := read_subtitles(SUBTITLES)))
    _, (result,) = command("speakers", SKETCH, script, "--json")
    for line in result["lines"]:
        middle = (line["start"] + line["end"]) / 2
        assert [line["speaker"]] == [x.speaker for x in truth if x.start <= middle <= x.end]


def test_aliases_merge_but_real_short_names_do_not():
    names = canonical_names(["MNCA", "Monica", "MONICA", "RACH", "Ross"], ["Rachel"])
    assert set(names.values()) == {"Monica", "Rachel", "Ross"}
    assert canonical_names(["JACK", *["JACKIE"] * 50])["JACK"] == "Jack"


def test_friends_against_meld(data):
    figures = benchmark.measure(data, [4])
    assert figures["named"] >= 0.98 and figures["accuracy"] >= 0.98
