import pytest

from funny.core import ranking


def test_the_friends_ranking(data, own_library, command):
    command("datasets", "add", "sitcom-corpus", "--from", data / "sitcom-corpus")
    _, (result,) = command("characters", "Friends", "--json")
    rates = {
        "Chandler": 0.405,
        "Joey": 0.376,
        "Phoebe": 0.365,
        "Ross": 0.310,
        "Rachel": 0.275,
        "Monica": 0.247,
    }
    assert {c["name"]: c["laugh_rate"] for c in result["characters"]} == pytest.approx(
        rates, abs=0.005
    )
    assert [c["name"] for c in result["characters"]] == list(rates)
    assert all(c["interval"][0] < c["laugh_rate"] < c["interval"][1] for c in result["characters"])
    assert (
        result["measure"] == ranking.BY_RATE and result["characters"][0]["seconds_per_line"] is None
    )
