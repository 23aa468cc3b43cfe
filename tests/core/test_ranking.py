import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from funny.core import ranking


def test_the_two_measures_can_crown_different_characters():
    def tally(name, laughs, seconds):
        return ranking.Tally(name, "", range(40), [10] * 40, [laughs] * 40, np.resize(seconds, 40))

    cast = [
        tally("Often", 6, [5, 7]),
        tally("Long", 3, [8, 10]),
        ranking.Tally("Guest", "", [0], [2], [2], [9]),
    ]
    ranked = ranking.rank(cast, has_lengths=True, min_lines=5, drawn="episodes")
    assert [(c.name, c.value) for c in ranked.characters] == [("Long", 0.9), ("Often", 0.6)]
    assert "Long is the funniest" in ranked.verdict and "Often leads" in ranked.verdict
    # The binomial interval of 120 laughs in 400 lines, times their mean length of 3 s.
    assert ranked.characters[0].value_interval == pytest.approx((0.772, 1.040), abs=0.005)
    twins = [tally("A", 3, [5, 7]), tally("B", 3, [7, 5.1])]
    assert (
        "too close" in ranking.rank(twins, has_lengths=True, min_lines=5, drawn="episodes").verdict
    )


def by_rate(**casts):
    """Each character is a list of (lines, laughs), one for each episode."""
    tallies = [
        ranking.Tally(name, "", range(len(rows)), *zip(*rows, strict=True), [0] * len(rows))
        for name, rows in casts.items()
    ]
    return ranking.rank(tallies, has_lengths=False, min_lines=1, drawn="episodes")


EPISODES = st.lists(
    st.integers(1, 80).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n))),
    min_size=1,
    max_size=14,
)


@given(EPISODES, EPISODES)
def test_no_interval_is_narrower_than_a_binomial_s(first, second):
    casts = {"A": first, "B": second}
    for one in by_rate(**casts).characters:
        lines, laughs = np.sum(casts[one.name], axis=0).tolist()
        low, high = binomtest(laughs, lines).proportion_ci(method="wilson")
        assert 0 <= one.interval[0] <= low + 1e-9 and high - 1e-9 <= one.interval[1] <= 1


def test_luck_does_not_top_the_ranking():
    ranked = by_rate(
        Star=[(100, 36), (100, 44)] * 20,
        Friend=[(100, 26), (100, 34)] * 20,
        Guest=[(137, 80), (1, 1)],
        Waiter=[(1, 1)] * 4 + [(1, 0)],
    )
    star, *_, guest = ranked.characters
    assert (star.name, guest.name, guest.guest) == ("Star", "Guest", True)
    assert 0.4 < guest.interval[0] < guest.interval[1] < 0.75
