import io

import pytest

import funny
from tests.support import SCRIPT, written

pytestmark = pytest.mark.models


def test_pasted_text_is_scored_and_its_notes_are_passed_on():
    analysis = funny.analyze(text="Mia  0:03\nIs the kettle on? (Laughter)\nTom  0:09\nNo.")
    assert [(m.start, m.speaker, m.text) for m in analysis.moments] == [
        (3, "Mia", "Is the kettle on?"),
        (9, "Tom", "No."),
    ]
    notes = " ".join(analysis.notes)
    assert "“(Laughter)”" in notes and "estimated" not in notes


def test_the_command_takes_a_folder_and_standard_input(tmp_path, command, monkeypatch):
    file = written(tmp_path / "a.txt", SCRIPT)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Huh?!!")))
    status, (script, piped) = command("analyze", tmp_path, "-", "--json")
    assert status == 0 and (script["file"], piped["file"]) == (str(file), "-")
    assert len(script["moments"]) == 3 and piped["moments"][0]["text"] == "Huh?!!"
