"""The sizes and labels of what the templates draw themselves: the pie, the effects and tints."""

from dataclasses import asdict, dataclass

from funny.core.records import Moment, Shares

FRAMES_SHOWN = 4
FULL_BAR = 0.4  # of score
FULL_TINT = 0.2  # of score
OVERLAP = 0.002  # of the pie, so that no seam shows between slices


@dataclass(frozen=True)
class Slice:
    modality: str
    share: float
    start: float

    @property
    def length(self) -> float:
        return self.share + OVERLAP

    @property
    def label(self) -> str:
        if not self.share:
            return "absent"
        return f"{self.share:.0%}" if self.share >= 0.005 else "<1%"


@dataclass(frozen=True)
class Bar:
    """It starts in the middle of its track. `left` and `width` are shares of the track."""

    modality: str
    left: float
    width: float
    label: str


def pie_slices(shares: Shares) -> list[Slice]:
    slices, start = [], 0.0
    for modality, share in asdict(shares).items():
        slices.append(Slice(modality, share, start))
        start += share
    return slices


def effect_bars(moment: Moment) -> list[Bar]:
    bars = []
    for modality, effect in asdict(moment.contributions).items():
        width = min(1, abs(effect) / FULL_BAR) / 2
        left = 0.5 - width if effect < 0 else 0.5
        label = points(effect) if getattr(moment.shares, modality) else "–"
        bars.append(Bar(modality, left, width, label))
    return bars


def points(change: float) -> str:
    """A change of score in whole points, with its sign."""
    whole = round(100 * change)
    return f"{whole:+}".replace("-", "−") if whole else "0"


def tint(weight: float) -> float:
    return 0.6 * min(1, abs(weight) / FULL_TINT)


def frames_shown(moment: Moment) -> tuple[int, ...]:
    return moment.frame_times[-FRAMES_SHOWN:]
