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


def test_new_columns_follow_the_released_ones(saved_clip):
    analysis = saying(saved_clip.analysis, "nights/=monday.mp4")
    row = next(csv.DictReader(io.StringIO(spreadsheet.to_csv(analysis).lstrip("\ufeff"))))
    assert ",".join(row).startswith(
        "start,end,speaker,text,score,expected_laugh_seconds,heard_laugh_seconds,llm_score,"
        "audio_share,vision_share,text_share,"
    )
    assert float(row["text_effect"]) == analysis.moments[0].contributions.text != 0
    assert (row["file"], row["warning"]) == ("'=monday.mp4", "")
