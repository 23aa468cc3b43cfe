import threading

import pyarrow.parquet as pq
import pytest

from funny.library import scoring, views
from funny.library.reader import Library


def test_the_file_is_small_and_holds_no_dialogue():
    table = pq.read_table(views.SHIPPED_SCORES)
    assert views.SHIPPED_SCORES.stat().st_size < 1_000_000
    assert [field.name for field in table.schema if field.type == "string"] == ["checkpoint"]


def test_all_of_seinfeld_is_scored_from_the_first_start():
    """If this fails, the checkpoint or the words have changed: `funny datasets ship-scores`."""
    (seinfeld,) = [row for row in Library().datasets() if row["name"] == "seinfeld"]
    assert seinfeld["scored"] == pq.read_table(views.SHIPPED_SCORES).num_rows == seinfeld["lines"]


@pytest.mark.models
def test_a_spot_check_gives_the_shipped_scores():
    library = Library()
    scored = "SELECT episode_id FROM lines WHERE dataset = 'seinfeld' AND score IS NOT NULL"
    for episode in library.rows(f"FROM episodes WHERE episode_id IN ({scored}) ORDER BY 1 LIMIT 2"):
        rows, places = scoring.lines_of(library, episode["episode_id"]), [0, 1, 2, 45, 46]
        turns = scoring.scores_of(episode, rows, places, threading.Event())
        fresh = [(score[2], score[-1]) for turn in turns for score in turn]
        assert fresh == [  # Processors round differently.
            (pytest.approx(rows[n]["score"], abs=0.03), rows[n]["trained_on"]) for n in places
        ]
