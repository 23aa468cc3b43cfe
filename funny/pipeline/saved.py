"""An analysis as a JSON file that opens again, and a whole clip as a folder."""

import json
import shutil
from dataclasses import astuple
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError
from safetensors.numpy import load_file, save_file

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import FORMAT_VERSION, MODALITIES, Analysis, Clip
from funny.core.settings import settings
from funny.files.textfile import read_text
from funny.media.decoded_files import PREVIEW, STILLS

ANALYSIS = "analysis.json"
TOKENS = "tokens.safetensors"
MAX_MB = 30
MAX_SECONDS = 10**7

_FORM = TypeAdapter(Analysis)


def is_saved(file: Path) -> bool:
    return file.suffix.lower() == ".json"


def to_json(analysis: Analysis) -> str:
    return json.dumps(analysis.to_dict()) + "\n"


def read_analysis(file: Path) -> Analysis:
    refusal = f"{file.name} is not an analysis saved by funny"
    try:
        fields = json.loads(read_text(file, MAX_MB))
        version = fields["format_version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{refusal}, or it holds more than one.") from None
    if version != FORMAT_VERSION:
        raise BadInput(f"{file.name} was saved by a newer version of funny; upgrade to open it.")
    try:
        analysis = _FORM.validate_json(json.dumps(fields))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"{refusal}: {place or 'its text'} is missing or not valid.") from None
    if len(analysis.moments) > (limit := 2 * settings().max_lines):
        raise LimitExceeded(f"{file.name} has more than {limit:,} moments.")
    if not _in_range(analysis):
        raise BadInput(f"{refusal}: a time or a score is out of range.")
    return analysis


def save_clip(clip: Clip, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {
        f"{row}.{name}": part.astype(np.float16)
        for row, tokens in enumerate(clip.tokens)
        for name, part in zip(MODALITIES, tokens, strict=True)
        if part is not None
    }
    save_file(tensors, folder / TOKENS)
    for video in (clip.preview, clip.preview.with_name(STILLS)) if clip.preview else ():
        if video.exists():
            shutil.copyfile(video, folder / video.name)
    (folder / ANALYSIS).write_text(to_json(clip.analysis), encoding="utf-8")


def open_clip(folder: Path) -> Clip:
    analysis, stored = read_analysis(folder / ANALYSIS), load_file(folder / TOKENS)
    rows = range(len(analysis.moments) if stored else 0)
    tokens = tuple(tuple(stored.get(f"{row}.{name}") for name in MODALITIES) for row in rows)
    return Clip(analysis, tokens, folder / PREVIEW if (folder / PREVIEW).exists() else None)


def _in_range(analysis: Analysis) -> bool:
    times, chances = [analysis.duration], [analysis.threshold, *analysis.laughter_curve]
    for laugh in analysis.laughs:
        times += [laugh.start, laugh.end - laugh.start]
        chances.append(laugh.confidence)
    for m in analysis.moments:
        times += [m.start, m.end - m.start, m.window_end, m.expected_laugh_seconds]
        times += [m.heard_laugh_seconds or 0, *m.frame_times]
        chances += [m.score, m.llm_score or 0, *astuple(m.shares)]
        chances += map(abs, astuple(m.contributions))
    return (
        (analysis.duration > 0 or not analysis.laughs)
        and all(0 <= time <= MAX_SECONDS for time in times)
        and all(0 <= chance <= 1 for chance in chances)
    )
