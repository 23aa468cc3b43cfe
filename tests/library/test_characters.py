import pytest

from funny.core import ranking
from funny.library import browse, snapshots
from funny.library.filters import Filter
from funny.text.names import titled_twins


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


def test_one_person_has_one_name(own_library):
    names = {
        row["speaker"] for row in own_library.rows("SELECT DISTINCT speaker FROM stored.lines")
    }
    assert {"Steinbrenner", "Uncle Leo", "Mr. Ross"} <= names
    assert not {"Mr. Steinbrenner", "Leo"} & names


def test_names_that_were_stored_apart_are_read_as_one(own_library):
    lines = browse.count(own_library, Filter(speaker="Uncle Leo")).lines
    with snapshots.writing() as connection:
        connection.execute(
            """UPDATE lines SET speaker = 'Leo' WHERE speaker = 'Uncle Leo'
            AND line_id = (SELECT min(line_id) FROM lines WHERE speaker = 'Uncle Leo')"""
        )
    assert browse.count(own_library, Filter(speaker="Uncle Leo")).lines == lines


def test_names_that_may_be_two_people_stay_apart():
    lines = {"Mr. Green": 5, "Dr. Green": 4, "Green": 1, "Mrs. Ray": 2, "Ray": 9}
    lines |= {"Uncle Al": 3, "Al": 2, "Aunt May": 1, "May": 2}
    assert titled_twins(lines, {("Al", "Uncle Al")}) == {"Aunt May": "May"}
