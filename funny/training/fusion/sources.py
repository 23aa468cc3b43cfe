"""Whatever `funny train` and `funny evaluate` are pointed at, as Examples."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.settings import settings
from funny.corpora import mustard, segments
from funny.corpora.episodes import episode_name, parse_name
from funny.scoring.encoders import Encoders
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.trained_on import TrainedOn
from funny.training.fusion import labelling
from funny.training.fusion.examples import Example, with_words

LAYOUTS = ("episodes", *segments.READERS)
NAMED = 5  # episodes in a warning


def read(data: Path, layout: str | None, encoders: Encoders) -> list[Example]:
    if not data.exists():
        raise BadInput(f"{data} does not exist.")
    layout = layout or _recognise(data)
    if layout == "episodes":
        examples = labelling.from_folder(data, encoders)
    else:
        examples = labelling.from_segments(segments.read_segments(data, layout), encoders)
    if not (examples := encoded(examples, encoders)):
        raise BadInput(f"Nothing in {data} could be used.")
    return examples


def encoded(examples: Sequence[Example], encoders: Encoders) -> list[Example]:
    return with_words(examples, encoders, FeatureCache(settings().cache_dir / "features"))


def texts_by_group(examples: Sequence[Example]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for example in examples:
        texts[example.group].append(example.text)
    return texts


def known_name(group: str) -> str | None:
    """One name, such as "Friends 1x03", for every file name that gives these three facts."""
    parts = parse_name(group.rpartition("/")[2])
    return episode_name(*parts[:3]) if parts and parts[0] else None


def seen_groups(examples: Sequence[Example], seen: TrainedOn) -> list[str]:
    """The episodes that a checkpoint was trained on, known by their names or by their words."""
    return [
        group
        for group, texts in texts_by_group(examples).items()
        if seen.has_words(texts) or ((name := known_name(group)) and seen.has_name(name))
    ]


def seen_warning(subject: str, groups: Sequence[str]) -> str:
    more = f" and {len(groups) - NAMED} more" if len(groups) > NAMED else ""
    return f"Warning: {subject} was trained on {', '.join(groups[:NAMED])}{more}."


def _recognise(data: Path) -> str:
    if data.is_file():
        return "mhd" if ".json" in data.name.lower() else "csv"
    signs = {
        "mustard": mustard.LABELS,
        "mustard++": mustard.EXTENDED_LABELS,
        "ur-funny": "**/data_folds.pkl",
        "funnynet": "laughter/*.pk",
    }
    return next((name for name, sign in signs.items() if any(data.glob(sign))), "episodes")
