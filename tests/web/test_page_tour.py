"""The Learn tab's sentences, from a checkpoint's figures."""

import json
from dataclasses import replace
from pathlib import Path

import funny
from funny.core.figures import FIGURES, Table, read_figures
from funny.web import tour


def test_figures_are_found_by_key_whatever_their_titles():
    tables = read_figures(Path(funny.__file__).parent / "checkpoints" / "fusion")
    sentences = list(tour.accuracy_in_words([replace(table, title="") for table in tables]))
    assert len(sentences) == 5 and "Friends episodes" in sentences[0]


def test_figures_without_keys_still_load(tmp_path):
    (tmp_path / FIGURES).write_text(json.dumps([{"title": "A", "rows": [{"a": 1}], "notes": []}]))
    assert read_figures(tmp_path) == [Table("A", [{"a": 1}], [])]
