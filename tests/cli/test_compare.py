import pytest

import funny
from funny.pipeline import drafts, saved
from tests.core.shows import show
from tests.core.test_compare import BANK, DOG, GYM, told
from tests.support import written


@pytest.fixture
def nights(tmp_path):
    shows = show(*told(GYM, 3), *told(DOG, 1.5)), show(*told(DOG, 0), *told(BANK, 2))
    return [written(tmp_path / f"{n}.json", saved.to_json(s)) for n, s in enumerate(shows)]


def test_compare_prints_one_object_or_a_table(nights, command):
    status, (result,) = command("compare", *nights, "--json")
    assert (status, result["files"]) == (0, [str(night) for night in nights])
    assert [(joke["text"], joke["laugh_seconds"]) for joke in result["jokes"]] == [
        (GYM[1], [3, None]),
        (DOG[1], [1.5, 0]),
        (BANK[1], [None, 2]),
    ]
    assert f"1.5 s 0.0 s {DOG[1]}" in " ".join(command("compare", *nights)[1].split())
    assert funny.compare(nights[0], saved.read_analysis(nights[1])).jokes[1].laugh_seconds == (
        1.5,
        0,
    )


def test_compare_names_the_file_that_it_cannot_read(nights, command, tmp_path):
    assert "two or more" in command("compare", nights[0])[0]
    status, (result,) = command("compare", nights[0], written(tmp_path / "x.json", "{}"), "--json")
    assert "x.json" in status and result == {"error": status}


def test_the_set_report_in_the_terminal(capsys):
    from funny.cli import output

    output.print_analysis("a", show(("One.", 2), ("Two.", 4), pause=40))
    printed = " ".join(capsys.readouterr().out.split())
    assert "Laughs per minute 1.4 Laugh seconds per minute 4.1 First laugh 0:01" in printed
    assert "0:00-1:00 2 6.0 s ### 1:00-1:28 0 0.0 s" in printed


def test_jokes_are_split_at_blank_lines_if_there_are_any():
    assert drafts.split_jokes("One.\r\nTwo.\n\n") == ["One.", "Two."]
    assert drafts.split_jokes("One.\nMore.\n \n\nTwo.") == ["One.\nMore.", "Two."]


def test_a_draft_without_words_is_refused(command):
    assert (
        command("punchlines", DOG[0], DOG[1], "(pause)")[0] == "Punchline 2 holds no spoken words."
    )


@pytest.mark.models
def test_no_draft_is_context_for_another(command, tmp_path):
    file = written(tmp_path / "jokes.txt", "\n\n".join("\n".join(joke) for joke in (GYM, DOG)))
    _, (gym, dog) = command("rank-jokes", file, "--json")
    _, (other, own) = command("punchlines", DOG[0], BANK[1], DOG[1], "--json")
    assert dog["score"] == own["score"] == funny.analyze(text="\n".join(DOG)).moments[-1].score
    assert other["score"] != own["score"] and {gym["rank"], dog["rank"]} == {1, 2}
