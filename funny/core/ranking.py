"""Who is funniest: characters by laugh seconds per line, or by their share of laughs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from funny.core.intervals import Span
from funny.core.records import Analysis

ROUNDS = 1000
MIN_EPISODES = 5  # with fewer, lines are drawn instead
MIN_LINES = 3
MIN_SHARE = 0.01  # of all lines, for a character to be ranked unless a minimum is given
BY_SECONDS, BY_RATE = "laugh seconds per line", "share of lines that get a laugh"


@dataclass(frozen=True)
class Tally:
    """One character's sums in each group, which is an episode or a single line."""

    name: str
    show: str
    groups: Sequence[int]
    lines: Sequence[int]
    laughs: Sequence[int]
    seconds: Sequence[float]


@dataclass(frozen=True)
class Character:
    name: str
    show: str
    lines: int
    laugh_rate: float
    interval: Span
    seconds_per_line: float | None  # None where the labels give no lengths
    seconds_interval: Span | None

    @property
    def value(self) -> float:
        return self.laugh_rate if self.seconds_per_line is None else self.seconds_per_line

    @property
    def value_interval(self) -> Span:
        return self.seconds_interval or self.interval


@dataclass(frozen=True)
class Ranking:
    characters: Sequence[Character]  # best first
    measure: str
    min_lines: int
    drawn: str  # what the bootstrap resamples
    too_close: bool

    @property
    def verdict(self) -> str:
        if not self.characters:
            return f"No character has {self.min_lines:,} labelled lines or more."
        first = self.characters[0]
        if len(self.characters) == 1:
            return f"Only {first.name} has {self.min_lines:,} lines or more."
        names = f"{first.name} and {self.characters[1].name}"
        verdict = (
            f"By {self.measure}, first place is too close to call between {names}."
            if self.too_close
            else f"By {self.measure}, {first.name} is the funniest."
        )
        other = max(self.characters, key=lambda character: character.laugh_rate)
        if other.laugh_rate > first.laugh_rate:
            verdict += f" By {BY_RATE}, {other.name} leads."
        return verdict

    @property
    def method(self) -> str:
        return (
            f"Characters with {self.min_lines:,} lines or more. "
            f"Intervals are 95%, by bootstrap over {self.drawn}."
        )

    def most_spoken(self, count: int) -> list[Character]:
        return sorted(self.characters, key=lambda character: -character.lines)[:count]


def default_min_lines(total: int) -> int:
    return max(MIN_LINES, round(MIN_SHARE * total))


def rank(tallies: Sequence[Tally], *, has_lengths: bool, min_lines: int, drawn: str) -> Ranking:
    tallies = [tally for tally in tallies if sum(tally.lines) >= min_lines]
    measure = BY_SECONDS if has_lengths else BY_RATE
    if not tallies:
        return Ranking([], measure, min_lines, drawn, too_close=False)
    groups = np.unique(np.concatenate([tally.groups for tally in tallies]))
    sums = np.zeros((3, len(tallies), len(groups)), np.float32)
    for row, tally in enumerate(tallies):
        sums[:, row, groups.searchsorted(tally.groups)] = tally.lines, tally.laughs, tally.seconds
    # Poisson weights, which are drawn far faster than an exact resampling and come to the same.
    weights = _poisson_weights(len(groups))
    lines, *laughter = sums @ weights
    totals = sums.sum(2, dtype=float)
    means = totals[1:] / totals[0]
    draws = np.where(lines > 0, np.array(laughter) / np.maximum(lines, 1), means[..., None])
    bounds = np.moveaxis(np.percentile(draws, [2.5, 97.5], axis=2), 0, -1).astype(float).round(4)
    characters = [
        Character(
            tally.name,
            tally.show,
            int(totals[0, row]),
            round(float(means[0, row]), 4),
            tuple(bounds[0, row].tolist()),
            round(float(means[1, row]), 4) if has_lengths else None,
            tuple(bounds[1, row].tolist()) if has_lengths else None,
        )
        for row, tally in enumerate(tallies)
    ]
    order = sorted(range(len(tallies)), key=lambda r: (-characters[r].value, characters[r].name))
    first, second = draws[int(has_lengths), [order[0], order[min(1, len(order) - 1)]]]
    too_close = bool(np.mean(first <= second) > 0.025)
    return Ranking([characters[row] for row in order], measure, min_lines, drawn, too_close)


def of_clip(analysis: Analysis) -> Ranking | None:
    """None without speakers, or without an audience."""
    lines = defaultdict(list)
    for index, moment in enumerate(analysis.moments):
        if moment.speaker and moment.heard_laugh_seconds is not None:
            lines[moment.speaker].append((index, moment.heard_laugh_seconds))
    tallies = []
    for name, rows in lines.items():
        places, seconds = zip(*rows, strict=True)
        tallies.append(Tally(name, "", places, [1] * len(rows), [s > 0 for s in seconds], seconds))
    least = default_min_lines(len(analysis.moments))
    return rank(tallies, has_lengths=True, min_lines=least, drawn="lines") if tallies else None


def _poisson_weights(groups: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    table = rng.poisson(1, 2**16).astype(np.float32)
    return table[rng.integers(2**16, size=(groups, ROUNDS), dtype=np.uint16)]
