import csv
import io

import pytest

from funny.export import spreadsheet
from tests.export.support import saying


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx"])
def test_no_cell_starts_a_formula(saved_clip, text):
    row = next(csv.DictReader(io.StringIO(spreadsheet.to_csv(saying(saved_clip.analysis, text)))))
    assert row["text"] == row["speaker"] == f"'{text}"
    assert float(row["score"]) == saved_clip.analysis.moments[0].score
