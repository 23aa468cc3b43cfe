import numpy as np
import pytest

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
    assert ranked.characters[0].value_interval == pytest.approx((0.869, 0.931), abs=0.005)
    twins = [tally("A", 3, [5, 7]), tally("B", 3, [7, 5.1])]
    assert (
        "too close" in ranking.rank(twins, has_lengths=True, min_lines=5, drawn="episodes").verdict
    )
