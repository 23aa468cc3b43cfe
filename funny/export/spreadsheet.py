"""An analysis as CSV, one moment a row."""

import csv
import io
import re
from dataclasses import asdict

from funny.core.records import Analysis
from funny.files.formulas import FORMULA

COLUMNS = (
    *("start", "end", "speaker", "text", "score", "expected_laugh_seconds", "heard_laugh_seconds"),
    *("llm_score", "audio_share", "vision_share", "text_share"),
)


def to_csv(analysis: Analysis) -> str:
    file = io.StringIO()
    file.write("\ufeff")  # Excel takes it for another encoding otherwise.
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    for moment in analysis.moments:
        fields = asdict(moment)
        fields |= {f"{name}_share": share for name, share in fields["shares"].items()}
        cells = (fields[column] for column in COLUMNS)
        writer.writerow(re.sub(FORMULA, r"'\g<0>", c) if isinstance(c, str) else c for c in cells)
    return file.getvalue()
