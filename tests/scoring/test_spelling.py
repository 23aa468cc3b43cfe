import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.core.passages import PASSAGE_LINES, context_of, passage_start
from funny.scoring.spelling import standard_spelling


@pytest.mark.parametrize(
    "typed",
    [
        "No. I hate spoilers!",
        "No!!! I hate spoilers",
        "NO. I HATE SPOILERS.",
        "no. i hate spoilers,",
        "- “No. I hate *spoilers*.”",
        "No. I hate spoilers. (Laughter)",
    ],
)
def test_every_way_of_typing_a_line_reads_alike(typed):
    assert standard_spelling(typed) == "No. I hate spoilers."


def test_a_question_and_a_break_are_kept():
    typed = ["What?!", "Well…", "Well—", "It's 3.5 (the short one)"]
    expected = ["What?", "Well...", "Well...", "It's 3.5 (the short one)."]
    assert list(map(standard_spelling, typed)) == expected


@given(st.text("ab AB,.?-", max_size=20))
def test_an_exclamation_mark_changes_nothing(text):
    assert standard_spelling(f"{text} go!") == standard_spelling(f"{text} go.")


@given(st.integers(0, 500))
def test_a_cut_context_gives_the_passage_that_the_whole_script_does(index):
    script = list(map(str, range(index + 1)))
    cut = [*context_of(script, index), script[index]]
    passage = script[passage_start(index) :]
    assert cut[passage_start(len(cut) - 1) :] == passage and len(passage) <= PASSAGE_LINES
