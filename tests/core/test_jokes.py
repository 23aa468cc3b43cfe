from dataclasses import replace

import pytest

from funny.core import intervals, jokes, selection
from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import Applause
from funny.core.selection import Selection
from tests.core.shows import show

PARTS = [
    "The teacher in me says that I should plan the whole week ahead of time.",
    "And the parent in me says that I should at least pack a lunch or two.",
    "And the rest of me has been under this duvet since the clocks went back.",
]
OTHER = ["My dog has a therapist now.", ("He is finally allowed on the couch.", 2)]


def lines_of(analysis):
    return [(joke.first, joke.punchline) for joke in jokes.find(analysis)]


@pytest.mark.parametrize("early_laughs", [0, 0.5, 2])
def test_a_three_part_joke_is_whole(early_laughs):
    parts = [(part, early_laughs) for part in PARTS[:2]]
    assert lines_of(show(*OTHER, "I am torn.", *parts, (PARTS[2], 4)))[-1] == (2, 5)


def test_a_tag_needs_its_joke_and_a_new_joke_does_not():
    night = show(*OTHER, ("Not the bed.", 2), ("I fish. For compliments.", 2), *OTHER)
    assert lines_of(night) == [(0, 1), (0, 2), (3, 3), (4, 5)]


def test_a_set_up_stops_at_a_silence_and_is_never_endless():
    assert lines_of(show("Hello.", *OTHER, pause=5)) == [(2, 2)]
    (joke,) = jokes.find(show(*[PARTS[0]] * 40, *OTHER))
    assert 10 < joke.end - joke.start < 36


def test_a_joke_ends_after_the_laugh_and_the_applause():
    night = show(*OTHER, "Anyway.", pause=3)
    laugh = night.laughs[0]
    assert jokes.find(night)[0].end == laugh.end
    clapped = replace(night, applause=(Applause(laugh.end + 0.2, laugh.end + 2),))
    assert jokes.find(clapped)[0].end == laugh.end + 2


def test_without_an_audience_the_peaks_of_even_low_scores_are_the_punchlines():
    scores = [0.02, 0.03, 0.09, 0.01, 0.02, 0.01, 0.12]
    assert lines_of(show(*[("A line.", 0, score) for score in scores])) == [(0, 2), (3, 6)]


def test_a_total_length_takes_the_best_whole_jokes_in_order():
    night = show(*(x for s in (2, 6, 3, 5) for x in (OTHER[0], (OTHER[1][0], s))), pause=2)
    each = selection.spans(night, Selection(), separate=True)
    both = intervals.total([each[1], each[3]])
    assert selection.spans(night, Selection(seconds=both + 1)) == [each[1], each[3]]
    assert selection.spans(night, Selection(lines=(5, 1))) == [each[0], each[2]]
    with pytest.raises(BadInput, match="the shortest takes 9 s"):
        selection.spans(night, Selection(seconds=3))


def test_an_impossible_choice_is_refused():
    with pytest.raises(BadInput, match="not in this clip"):
        selection.spans(show(*OTHER), Selection(lines=(-1,)))
    with pytest.raises(BadInput, match="more than 0"):
        Selection(seconds=float("nan"))
    with pytest.raises(LimitExceeded, match="30 minutes"):
        Selection(seconds=1e9)
