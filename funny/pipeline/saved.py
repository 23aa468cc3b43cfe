"""An analysis as a JSON file that opens again, and a whole clip as a folder."""

import json
import shutil
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator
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

# The ranges are kept apart from the records, so that importing those needs no pydantic.
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Chance = Annotated[float, Field(ge=0, le=1)]
Change = Annotated[float, Field(ge=-1, le=1)]


class _Span(BaseModel):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def runs_forwards(self) -> Self:
        if self.end < self.start:
            raise ValueError("It ends before it starts.")
        return self


class _Laugh(_Span):
    confidence: Chance


class _Moment(_Span):
    window_end: Seconds
    score: Chance
    expected_laugh_seconds: Seconds
    shares: dict[str, Chance]
    contributions: dict[str, Change]
    frame_times: list[Seconds]
    heard_laugh_seconds: Seconds | None
    heard_applause_seconds: Seconds | None
    llm_score: Chance | None
    words: list[_Span]


class _Ranges(BaseModel):
    duration: Seconds
    threshold: Chance
    laughter_curve: list[Chance]
    laughs: list[_Laugh]
    applause: list[_Span]
    moments: list[_Moment]

    @model_validator(mode="after")
    def has_time_to_laugh(self) -> Self:
        if (self.laughs or self.applause) and not self.duration:
            raise ValueError("It has laughs but no length.")
        return self


def is_saved(file: Path) -> bool:
    return file.suffix.lower() == ".json"


def to_json(analysis: Analysis) -> str:
    return json.dumps(analysis.to_dict()) + "\n"


def read_analysis(file: Path) -> Analysis:
    refusal = f"{file.name} is not an analysis saved by funny"
    try:
        fields = json.loads(read_text(file, MAX_MB))
        version = fields["format_version"]
    except ValueError, KeyError, TypeError, RecursionError:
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
    try:
        _Ranges.model_validate(analysis.to_dict())
    except ValidationError:
        raise BadInput(f"{refusal}: a time or a score is out of range.") from None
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
