"""Who is funniest: characters by laugh seconds per line, or by their share of laughs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from funny.core.intervals import Span
from funny.core.records import Analysis

Z = 1.96  # for 95%
MIN_EPISODES = 5  # With fewer in all, lines stand for episodes; a character in fewer is a guest.
REGULAR_LINES = 50  # With fewer, a character is a guest too.
TRUSTED_GROUPS = 10  # With fewer, a character's own spread between episodes says little.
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
    squares: float = 0  # the sum of each line's squared seconds


@dataclass(frozen=True)
class Character:
    name: str
    show: str
    lines: int
    laugh_rate: float
    interval: Span
    seconds_per_line: float | None  # None where the labels give no lengths
    seconds_interval: Span | None
    guest: bool = False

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
    drawn: str  # what counts as independent: "episodes" or "lines"
    too_close: bool
    why_empty: str | None = None  # where it is not for too few lines

    @property
    def verdict(self) -> str:
        if not self.characters:
            return self.why_empty or f"No character has {self.min_lines:,} labelled lines or more."
        first = self.characters[0]
        if len(self.characters) == 1:
            return f"Only {first.name} has {self.min_lines:,} lines or more."
        names = f"{first.name} and {self.characters[1].name}"
        verdict = (
            f"By {self.measure}, first place is too close to call between {names}."
            if self.too_close
            else f"By {self.measure}, {first.name} is the funniest."
        )
        other = max(self.characters, key=lambda one: (not one.guest, one.laugh_rate))
        if self.measure == BY_SECONDS and other.laugh_rate > first.laugh_rate:
            verdict += f" By {BY_RATE}, {other.name} leads."
        return verdict

    @property
    def method(self) -> str:
        method = f"Characters with {self.min_lines:,} lines or more. Intervals are 95%"
        if self.drawn == "episodes":
            method += ", and allow for good and bad episodes"
        method += "."
        if any(character.guest for character in self.characters):
            method += (
                f" Guests, with fewer than {MIN_EPISODES} episodes or {REGULAR_LINES} lines, "
                "come last, since their figures may be luck."
            )
        return method

    def most_spoken(self, count: int) -> list[Character]:
        return sorted(self.characters, key=lambda character: -character.lines)[:count]


def default_min_lines(total: int) -> int:
    return max(MIN_LINES, round(MIN_SHARE * total))


def rank(tallies: Sequence[Tally], *, has_lengths: bool, min_lines: int, drawn: str) -> Ranking:
    tallies = [tally for tally in tallies if sum(tally.lines) >= min_lines]
    measure = BY_SECONDS if has_lengths else BY_RATE
    if not tallies:
        return Ranking([], measure, min_lines, drawn, too_close=False)
    by_episode = drawn == "episodes"
    likeness = _likeness(tallies) if by_episode else 0.0
    rates = [_rate(tally, likeness) for tally in tallies]
    length = sum(sum(t.seconds) for t in tallies) / max(1, sum(sum(t.laughs) for t in tallies))
    seconds = [_seconds(tally, rate, length) for tally, rate in zip(tallies, rates, strict=True)]
    characters = [
        Character(
            tally.name,
            tally.show,
            int(sum(tally.lines)),
            round(rate.mean, 4),
            _rounded(rate.interval),
            round(second.mean, 4) if has_lengths else None,
            _rounded(second.interval) if has_lengths else None,
            guest=by_episode and _is_guest(tally),
        )
        for tally, rate, second in zip(tallies, rates, seconds, strict=True)
    ]
    estimates = seconds if has_lengths else rates
    order = sorted(
        range(len(tallies)),
        key=lambda n: (characters[n].guest, -characters[n].value, characters[n].name),
    )
    first, *others = order
    too_close = not others or not _is_ahead(estimates[first], estimates[others[0]])
    return Ranking([characters[n] for n in order], measure, min_lines, drawn, too_close)


def of_clip(analysis: Analysis) -> Ranking | None:
    """None without speakers, or without an audience."""
    lines = defaultdict(list)
    for index, moment in enumerate(analysis.moments):
        if moment.speaker and moment.heard_laugh_seconds is not None:
            lines[moment.speaker].append((index, moment.heard_laugh_seconds))
    tallies = []
    for name, rows in lines.items():
        places, seconds = zip(*rows, strict=True)
        laughs, squares = [s > 0 for s in seconds], sum(s * s for s in seconds)
        tallies.append(Tally(name, "", places, [1] * len(rows), laughs, seconds, squares))
    least = default_min_lines(len(analysis.moments))
    return rank(tallies, has_lengths=True, min_lines=least, drawn="lines") if tallies else None


@dataclass(frozen=True)
class _Estimate:
    mean: float
    interval: Span
    worth: float  # the number of independent lines that would tell as much


def _is_guest(tally: Tally) -> bool:
    return len(tally.groups) < MIN_EPISODES or sum(tally.lines) < REGULAR_LINES


def _likeness(tallies: Sequence[Tally]) -> float:
    """The correlation between two lines of a character in one episode, over the whole cast."""
    excess = pairs = 0.0
    for tally in tallies:
        lines, laughs = np.array(tally.lines, float), np.array(tally.laughs, float)
        rate = laughs.sum() / lines.sum()
        if len(lines) >= MIN_EPISODES:
            excess += ((laughs - rate * lines) ** 2).sum() - rate * (1 - rate) * lines.sum()
            pairs += rate * (1 - rate) * (lines * (lines - 1)).sum()
    return min(1, max(0, excess / pairs)) if pairs else 0


def _rate(tally: Tally, likeness: float) -> _Estimate:
    """Wilson's interval, for as many independent lines as these are worth."""
    lines = np.array(tally.lines, float)
    total = float(lines.sum())
    rate = float(sum(tally.laughs)) / total
    worth = total / (1 + (float(lines @ lines) / total - 1) * likeness)
    if own := _own_variance(tally.laughs, tally.lines):
        worth = min(total, rate * (1 - rate) / own)
    middle = (rate + Z**2 / (2 * worth)) / (1 + Z**2 / worth)
    half = Z * math.sqrt(rate * (1 - rate) / worth + (Z / (2 * worth)) ** 2) / (1 + Z**2 / worth)
    return _Estimate(rate, (max(0, middle - half), min(1, middle + half)), worth)


def _seconds(tally: Tally, rate: _Estimate, usual_length: float) -> _Estimate:
    """No narrower than if every laugh had one length, which leaves only the rate in doubt."""
    total = float(sum(tally.lines))
    mean = float(sum(tally.seconds)) / total
    length = mean / rate.mean if rate.mean else usual_length
    by_lines = (tally.squares / total - mean**2) / rate.worth
    half = Z * math.sqrt(max(by_lines, _own_variance(tally.seconds, tally.lines)))
    low, high = (length * end for end in rate.interval)
    return _Estimate(mean, (max(0, min(low, mean - half)), max(high, mean + half)), rate.worth)


def _own_variance(sums: Sequence[float], lines: Sequence[int]) -> float:
    """Of a mean per line, from how the groups differ; 0 if they are too few to tell."""
    if (groups := len(lines)) < TRUSTED_GROUPS:
        return 0
    values, counts = np.array(sums, float), np.array(lines, float)
    residuals = values - counts * values.sum() / counts.sum()
    return float(residuals @ residuals / counts.sum() ** 2 * groups / (groups - 1))


def _is_ahead(first: _Estimate, second: _Estimate) -> bool:
    """Whether the 95% interval of the difference lies above 0, by Newcombe's method."""
    doubt = math.hypot(first.mean - first.interval[0], second.interval[1] - second.mean)
    return first.mean - second.mean > doubt


def _rounded(interval: Span) -> Span:
    """Outwards, so that it is never the narrower for it."""
    return math.floor(interval[0] * 10**4) / 10**4, math.ceil(interval[1] * 10**4) / 10**4
