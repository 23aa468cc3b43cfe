"""Whatever `funny train` and `funny evaluate` are pointed at, as Examples."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from funny.core.errors import BadInput
from funny.corpora import mustard, segments
from funny.corpora.episodes import episode_name, parse_name
from funny.scoring.encoders import Encoders
from funny.scoring.trained_on import TrainedOn
from funny.training.fusion import labelling
from funny.training.fusion.examples import Example, encoded

NAMED = 5  # episodes in a warning


def read(data: Path, data_format: str | None, encoders: Encoders) -> list[Example]:
    if not data.exists():
        raise BadInput(f"{data} does not exist.")
    data_format = data_format or _recognise(data)
    if data_format == "episodes":
        examples = labelling.from_folder(data, encoders)
    else:
        examples = labelling.from_segments(segments.read_segments(data, data_format), encoders)
    if not (examples := encoded(examples, encoders)):
        raise BadInput(f"Nothing in {data} could be used.")
    return examples


def texts_by_group(examples: Sequence[Example]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for example in examples:
        texts[example.group].append(example.text)
    return texts


def known_name(group: str) -> str | None:
    """One name, such as "Friends 1x03", for every file name that gives these three facts."""
    parts = parse_name(group.rpartition("/")[2])
    return episode_name(*parts[:3]) if parts and parts[0] else None


def seen_groups(examples: Sequence[Example], known: TrainedOn) -> list[str]:
    """The episodes that a checkpoint was trained on, known by their names or by their words."""
    return [
        group
        for group, texts in texts_by_group(examples).items()
        if known.has_words(texts) or ((name := known_name(group)) and known.has_name(name))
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
        "meld": "**/*_sent_emo.csv",
        "mhd": "**/train.json",
    }
    return next((name for name, sign in signs.items() if any(data.glob(sign))), "episodes")
