"""A researcher's trials: who watched, what they said of it, and their face, by time bin."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import stats

from funny.amusement.reaction import THIRDS, Point, Reaction
from funny.core.errors import BadInput
from funny.files.tables import MAX_MB, column_name, number, read_table
from funny.files.textfile import read_text

PARTICIPANT = ("participant", "participant_id", "subject", "subject_id", "private_id")
OUTCOME = ("rating", "funniness", "class", "valence")
FACE = re.compile(r"smile(?:_share)?|au0?6(?:_[rc])?|au12(?:_[rc])?")
PERCENT_SMILE = re.compile(r"(?:%|percent|pct)_?smile|smile_?\(?(?:%|percent|pct)\)?")
CLIP = ("movement", "saliency", "wu_palmer", "semantic_distance", "ngd")
MISSING = {"", "na", "n/a", "nan", "null", "none", "#n/a"}
SUMMARY_ROWS = {"total", "sum", "mean", "average"}
LEVELS = ("low", "middle", "high")
WHOLE = "whole trial"
MIN_PARTICIPANTS = 5
MAX_CLASSES = 10

Bins = dict[str, dict[str, float]]  # features by name, by time bin


@dataclass
class _Trial:
    participant: str
    outcome: str
    order: str
    where: str
    bins: Bins = field(default_factory=dict)


@dataclass(frozen=True)
class Trials:
    participants: np.ndarray
    labels: np.ndarray  # places in `classes`
    classes: Sequence[str]
    names: Sequence[str]  # of the features
    bins: Mapping[str, np.ndarray]  # (trials, features), with NaN where one is missing
    previous: np.ndarray | None  # the row of the trial before, or -1; None without an order
    notes: Sequence[str]

    @property
    def of_face(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if FACE.fullmatch(name)]


def read_trials(
    files: Sequence[Path], participant: str | None = None, outcome: str | None = None
) -> Trials:
    who = (column_name(participant),) if participant else PARTICIPANT
    what = (column_name(outcome),) if outcome else OUTCOME
    every = [trial for file in files for trial in _read(file, who, what)]
    trials = [trial for trial in every if trial.outcome not in MISSING]
    notes = []
    if unrated := len(every) - len(trials):
        notes.append(f"{unrated} trials have no rating, and are left out.")
    participants = np.array([trial.participant for trial in trials])
    if (count := len(set(participants))) < MIN_PARTICIPANTS:
        raise BadInput(
            f"A study needs at least {MIN_PARTICIPANTS} participants; there are {count}."
        )
    names = sorted({name for trial in trials for values in trial.bins.values() for name in values})
    if not names:
        raise BadInput(
            f"{files[0].name} has no features: give a column named smile, AU06, AU12 or reaction."
        )
    order = list(dict.fromkeys(name for trial in trials for name in trial.bins))
    if all(name.isdigit() for name in order):
        order.sort(key=int)
    bins = {
        part: np.array([[t.bins.get(part, {}).get(name, np.nan) for name in names] for t in trials])
        for part in order
    }
    return Trials(
        participants, *_classes(trials, participants), names, bins, _previous(trials), notes
    )


def _read(file: Path, who: Sequence[str], what: Sequence[str]) -> list[_Trial]:
    trials: dict[object, _Trial] = {}
    for where, row in read_table(file, [who, what], _is_used):
        participant, outcome = (
            _plain(next(row[n] for n in names if n in row)) for names in (who, what)
        )
        if participant in SUMMARY_ROWS:
            continue
        order, part = _plain(row.get("trial", "")), _plain(row.get("bin", "")) or WHOLE
        if not participant or ("bin" in row and not order):
            raise BadInput(
                f"{where} has no {'trial for its bin' if participant else 'participant'}."
            )
        key = (participant, order) if order else where
        trial = trials.setdefault(key, _Trial(participant, outcome, order, where))
        if part in trial.bins or outcome != trial.outcome:
            raise BadInput(f"{where} repeats or contradicts trial {order} of {trial.where}.")
        values = _features(row, where)
        if row.get("reaction"):
            measured = _reaction(file.parent / row["reaction"].replace("\\", "/"))
            trial.bins |= {name: values | found for name, found in measured.items()}
        elif "reaction" not in row:
            trial.bins[part] = values
    return list(trials.values())


def _is_used(column: str) -> bool:
    return _is_feature(column) or column in ("trial", "bin", "reaction", "success")


def _is_feature(column: str) -> bool:
    return bool(FACE.fullmatch(column) or PERCENT_SMILE.fullmatch(column)) or column in CLIP


def _features(row: Mapping[str, str], where: str) -> dict[str, float]:
    values = {}
    for name, cell in row.items():
        if _is_feature(name) and cell.casefold() not in MISSING:
            percent_column = PERCENT_SMILE.fullmatch(name)
            value = number(cell.removesuffix("%"), where)
            if percent_column or cell.endswith("%"):
                value /= 100
            values["smile" if percent_column else name] = value
    return values


def _reaction(file: Path) -> Bins:
    """By thirds, from `funny smile --json` or from OpenFace's table of frames."""
    frames: list[tuple[float, dict[str, float]]] = []
    if file.suffix.lower() == ".json":
        try:
            points = [Point(**point) for point in json.loads(read_text(file, MAX_MB))["timeline"]]
            shares = Reaction(points).parts(float(points[-1].time) + 1e-6)
        except ValueError, LookupError, TypeError:
            raise BadInput(f"{file.name} is not the output of `funny smile --json`.") from None
        return {n: {} if (share := shares[n]) is None else {"smile": share} for n in THIRDS}
    for where, row in read_table(file, ["timestamp", ("au12_r", "au12_c", "au12")], _is_used):
        has_face = number(row.get("success", "1"), where)
        units = {
            n: number(cell, where) for n, cell in row.items() if has_face and FACE.fullmatch(n)
        }
        frames.append((number(row["timestamp"], where), units))
    end = max((time for time, _ in frames), default=0) + 1e-6
    sums: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in THIRDS}
    for time, units in frames:
        for name, value in units.items():
            sums[THIRDS[int(3 * max(0, time) / end)]][name].append(value)
    return {part: {n: float(np.mean(v)) for n, v in units.items()} for part, units in sums.items()}


def _plain(cell: str) -> str:
    """One spelling for 17, 17.0 and 17,0, and for P01 and p01."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell.casefold())


def _classes(trials: Sequence[_Trial], participants: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Numbers become each participant's own thirds, with ties kept together; words stay."""
    if 2 * sum(bool(re.fullmatch(r"[-−+]?[\d.,]+(?:e[-+]?\d+)?", t.outcome)) for t in trials) > len(
        trials
    ):
        ratings = np.array([number(trial.outcome, trial.where) for trial in trials])
        thirds = np.zeros(len(trials), int)
        for own in (participants == name for name in set(participants)):
            thirds[own] = 3 * (stats.rankdata(ratings[own]) - 0.5) // own.sum()
        found, labels = np.unique(thirds, return_inverse=True)
        classes = [LEVELS[third] for third in found]
    else:
        found, labels = np.unique([trial.outcome for trial in trials], return_inverse=True)
        classes = found.tolist()
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise BadInput(
            f"The ratings give {len(classes)} classes; there must be 2 to {MAX_CLASSES}."
        )
    return labels, classes


def _previous(trials: Sequence[_Trial]) -> np.ndarray | None:
    if not all(trial.order.isdecimal() for trial in trials):
        return None
    rows = {(trial.participant, int(trial.order)): row for row, trial in enumerate(trials)}
    return np.array([rows.get((t.participant, int(t.order) - 1), -1) for t in trials])
