"""The Learn tab's sentences, from a checkpoint's figures."""

import json
from dataclasses import replace
from itertools import combinations

import pytest

from funny.core.figures import FIGURES, Table, read_figures
from funny.core.settings import CHECKPOINTS
from funny.web import findings


def table(key, *rows):
    return Table("Any title", rows, key=key)


def words(auc, error=0.01, model="text"):
    return {"model": model, "auc": auc, "calibration_error": error}


def sound(gain, interval):
    row = {"comparison": "audio + text over text", "auc_gain": gain, "interval": interval}
    return table("open-mic-gains", row)


BOARD = table("llm-friends", {"model": "ours, text", "auc": 0.7213})
TABLES = [
    table("friends", words(0.5, model="never funny"), words(0.742, 0.021)),
    table("ted", words(0.81, 0.034)),
    table("recordings", words(0.7), words(0.71, model="audio + text")),
    sound(0.004, [-0.001, 0.009]),
    table("attention", {"modality": "text", "attention": 0.9, "share_of_effect": 0.88}),
    table(
        "pairs",
        {"against": "a flat answer", "punchline_wins": 0.8},
        {"against": "its own words shuffled", "punchline_wins": 0.95},
    ),
]


def test_each_figure_is_the_stored_one():
    said = " ".join(findings.in_words(TABLES))
    for claim in (
        "74% on Friends, 81% on TED talks.",
        "off by at most 3.4 points",
        "70% from the words, and 71% with the sound",
        "90% of the attention and have 88% of the effect",
        "a flat answer 80% of the time, and its own words shuffled 95%",
    ):
        assert claim in said


@pytest.mark.parametrize(
    ("gain", "interval", "claim"),
    [
        (0.004, [-0.001, 0.009], "raises the AUC by 0.4 points, which may be chance"),
        (0.012, [0.003, 0.02], "raises the AUC by 1.2 points, which is more than chance"),
        (-0.012, [-0.02, -0.003], "lowers the AUC by 1.2 points, which is more than chance"),
        (0, [0, 0], "makes no difference"),
    ],
)
def test_a_gain_is_claimed_only_beyond_its_interval(gain, interval, claim):
    (sentence,) = findings.in_words([sound(gain, interval)])
    assert claim in sentence


def test_any_table_or_figure_may_be_missing():
    for size in range(len(TABLES)):
        for some in combinations(TABLES, size):
            assert all(findings.in_words(some))
    unmeasured = [table("friends", words(None)), sound(None, None)]
    assert findings.in_words(unmeasured) == findings.in_words([])


def test_a_second_figure_for_one_test_is_explained():
    assert "0.721 here, and 0.742 (the 74% above)" in findings.second_figure(
        BOARD, [*TABLES, BOARD]
    )
    assert findings.second_figure(BOARD, [BOARD]) == ""
    assert findings.second_figure(BOARD, [table("friends", words(0.7213)), BOARD]) == ""


def test_the_default_checkpoint_is_read_by_key_whatever_its_titles():
    tables = [replace(one, title="") for one in read_figures(CHECKPOINTS / "fusion")]
    (friends,) = (one for one in tables if one.key == "friends")
    assert f"{friends.rows[-1]['auc']:.0%} on Friends" in findings.in_words(tables)[1]


def test_figures_without_keys_still_load(tmp_path):
    (tmp_path / FIGURES).write_text(json.dumps([{"title": "A", "rows": [{"a": 1}], "notes": []}]))
    assert read_figures(tmp_path) == [Table("A", [{"a": 1}], [])]
