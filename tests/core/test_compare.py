import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.core import unfinished
from funny.core.compare import compare
from funny.core.errors import BadInput
from tests.core.shows import show

GYM = ("I joined a gym in January.", "So far the only thing I have lost is forty pounds a month.")
DOG = ("My dog has a therapist now.", "He is finally allowed on the couch.")
BANK = ("The bank rang about my overdraft.", "I told them flattery will get them nowhere.")
JOKES = [GYM, DOG, BANK]


def told(joke, seconds):
    return joke[0], (joke[1], seconds)


def laughs(*nights):
    return {joke.text: joke.laugh_seconds for joke in compare(nights).jokes}


def test_told_for_nothing_is_zero_and_not_told_is_none():
    first = show(*told(GYM, 3), *told(DOG, 0))
    second = show(*told(BANK, 1), *told(DOG, 2), *told(GYM, 0))
    third = show(*told(BANK, 4))
    assert list(laughs(first, second, third).items()) == [
        (GYM[1], (3, 0, None)),
        (DOG[1], (0, 2, None)),
        (BANK[1], (None, 1, 4)),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [GYM[0], ("So far, the only thing I've lost is, like, forty pounds every month!", 2)],
        [("i joined the gym in january so far the only thing i lost is 40 pounds a month", 2)],
        [GYM[0], "So far the only thing I have lost", ("is forty pounds a month.", 2)],
        [GYM[0], GYM[1], ("You know?", 2)],
        [GYM[0], (f"{GYM[1][:-1]}, by direct debit, apparently forever.", 2)],
        [(f"my doctor wanted changes after christmas dinner went badly {' '.join(GYM)}", 2)],
    ],
)
def test_small_changes_and_other_line_breaks_are_the_same_joke(lines):
    first, second = show(*told(GYM, 3), *told(DOG, 1)), show(*told(DOG, 1), *lines)
    assert sorted(laughs(first, second).values()) == [(1, 1), (3, 2)]
    assert sorted(laughs(second, first).values()) == [(1, 1), (2, 3)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (told(DOG, 3), [DOG[0], ("He has unresolved issues with the postman.", 2)]),
        ([GYM[0], ("That's what she said.", 3)], [BANK[0], ("That's what she said.", 2)]),
        (
            [("My grandfather worked forty years as a banker, until he lost interest.", 3)],
            [("My grandfather worked forty years as a banker, and the police want a word.", 2)],
        ),
    ],
)
def test_different_jokes_do_not_match(first, second):
    found = compare([show(*first), show(*second)]).jokes
    assert [joke.laugh_seconds for joke in found] == [(3, None), (None, 2)]


def test_thanks_are_no_joke():
    night = show(("Thank you, Leeds.", 3), *told(DOG, 1), ("Thank you very much, good night!", 5))
    assert laughs(night, night) == {DOG[1]: (1, 1)}


def test_a_joke_that_runs_into_the_next_does_not_take_its_laugh():
    first = show(*told(GYM, 3), *told(BANK, 0))
    second = show((" ".join([*GYM, *BANK]), 2))
    assert next(iter(laughs(first, second).items())) == (GYM[1], (3, 0))


def test_a_callback_is_matched_by_what_leads_up_to_it():
    first = show(*told(DOG, 1), BANK[0], (DOG[1], 2))
    second = show(BANK[0], (DOG[1], 4), *told(DOG, 3))
    assert [joke.laugh_seconds for joke in compare([first, second]).jokes] == [(1, 3), (2, 4)]


def test_a_joke_that_failed_every_night_is_listed_but_no_set_up_is():
    night = show((GYM[0], 0, 0.8), (GYM[1], 2), DOG[0], (DOG[1], 0, 0.8))
    assert laughs(night, night) == {GYM[1]: (2, 2), DOG[1]: (0, 0)}


def test_the_notes_say_what_cannot_be_trusted():
    nights = [unfinished.marked(show(*told(GYM, 1))), show(*GYM), show()]
    notes = compare(nights).notes
    assert "cancelled" in notes[0] and "No audience" in notes[1] and "no words" in notes[2]
    with pytest.raises(BadInput, match="two or more"):
        compare(nights[:1])


@given(st.permutations(range(3)), st.integers(0, 2**16))
def test_any_order_and_any_line_breaks(order, seed):
    rng, lines = random.Random(seed), []
    for number in order:
        words = " ".join(JOKES[number]).split()
        cut = rng.randrange(1, len(words) - 1)
        lines += [" ".join(words[:cut]), (" ".join(words[cut:]), number + 4)]
    first = show(*(part for number, joke in enumerate(JOKES) for part in told(joke, number + 1)))
    assert list(laughs(first, show(*lines)).values()) == [(1, 4), (2, 5), (3, 6)]
