"""An analysis as CSV, one moment a row."""

import csv
import io
import re
from dataclasses import asdict
from pathlib import PurePath

from funny.core import unfinished
from funny.core.records import Analysis, Moment
from funny.files.formulas import FORMULA

COLUMNS = (
    *("start", "end", "speaker", "text", "score", "expected_laugh_seconds", "heard_laugh_seconds"),
    *("llm_score", "audio_share", "vision_share", "text_share"),
    *("audio_effect", "vision_effect", "text_effect", "heard_applause_seconds", "file", "warning"),
)


def to_csv(analysis: Analysis) -> str:
    file = io.StringIO()
    file.write("\ufeff")  # Excel takes it for another encoding otherwise.
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    common = {"file": PurePath(analysis.file).name, "warning": unfinished.note_of(analysis)}
    rows = [_fields(moment) for moment in analysis.moments]
    if common["warning"] and not rows:
        rows = [{}]
    for row in rows:
        cells = map((row | common).get, COLUMNS)
        writer.writerow(re.sub(FORMULA, r"'\g<0>", c) if isinstance(c, str) else c for c in cells)
    return file.getvalue()


def _fields(moment: Moment) -> dict[str, object]:
    shares = {f"{name}_share": share for name, share in asdict(moment.shares).items()}
    effects = {f"{name}_effect": effect for name, effect in asdict(moment.contributions).items()}
    return vars(moment) | shares | effects
