"""Each line's prediction as a table, for a researcher's own analysis."""

import csv
from collections.abc import Iterable
from pathlib import Path

from funny.files.atomic import whole_file
from funny.files.formulas import without_formula
from funny.training.fusion.evaluation import Prediction

COLUMNS = ("episode", "split", "text", "label", "laugh_seconds", "score", "expected_laugh_seconds")


def write_predictions(file: Path, predictions: Iterable[Prediction]) -> None:
    with whole_file(file) as draft, draft.open("w", encoding="utf-8-sig", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(COLUMNS)
        for one in predictions:
            line = one.example
            group, text = without_formula(line.group), without_formula(line.text)
            figures = (int(line.label), line.seconds, round(one.score, 4), round(one.seconds, 2))
            writer.writerow((group, line.split, text, *figures))
