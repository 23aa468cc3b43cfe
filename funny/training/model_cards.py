"""The model card that is written beside each checkpoint."""

from collections.abc import Sequence
from pathlib import Path

from funny.core.figures import Table, write_figures

CARD = "README.md"
RESEARCH_ONLY = (
    "For non-commercial research and teaching only: some of the training data is copyrighted, or "
    "is licensed for non-commercial use. The encoders keep their own licences."
)
INHERITED = (
    "The terms of the training data apply, and those of the starting checkpoint; the default "
    "checkpoints are for non-commercial use only. The encoders keep their own licences."
)
SMILE_DATA = "The MPLab GENKI-4K Dataset, labelled at UC San Diego; it states no licence."
SMILE_LIMITS = """\
- It detects smiles. It is not FACS coding, and a smile is not amusement.
- It needs a lit face that looks roughly at the camera. Speech and crying can look like smiles.
- Cultural bias: its photographs come from the web, and its accuracy by age, gender and skin colour
  is not measured. People differ in how much they show. Do not use it to judge anyone."""
SCENES_DATA = "The object boxes of COCO val2017, labelled by its crowd workers; CC BY 4.0."
SCENES_LIMITS = """\
- Incongruity is not funniness. Only a checkpoint trained on ratings gives funniness.
- It knows a fixed list of objects and their places, and nothing of what they are doing.
- Cultural bias: ordinary means common in its training scenes."""


def write_smile(folder: Path, encoder: str, tables: Sequence[Table]) -> None:
    what = (
        "Says whether a face smiles, by logistic regression on histograms of gradients and on "
        f"frozen `{public_name(encoder)}`. To use it, set `FUNNY_SMILE_CHECKPOINT` to this "
        "folder or repository."
    )
    write_card(folder, "smile detector", what, None, SMILE_DATA, tables, SMILE_LIMITS)


def write_scenes(folder: Path, tables: Sequence[Table], own_data: str | None = None) -> None:
    what = (
        "Says how unexpected each object is among the others in a scene, from object embeddings "
        "after Chandrasekaran and others, “We Are Humor Beings”. To use it, set "
        "`FUNNY_SCENES_CHECKPOINT` to this folder or repository."
    )
    write_card(folder, "scene model", what, own_data, SCENES_DATA, tables, SCENES_LIMITS)


def provenance(data: Path, start: str, seed: int, *, from_scratch: bool) -> str:
    origin = "Trained from scratch" if from_scratch else f"Fine-tuned from `{public_name(start)}`"
    return f"{origin} on `{data.resolve().name}`, with seed {seed}."


def public_name(name: str) -> str:
    """A card is published, so it gives a folder's name without its path."""
    return Path(name).resolve().name if Path(name).is_dir() else name


def write_card(
    folder: Path,
    title: str,
    what: str,
    own_data: str | None,
    default_data: str,
    tables: Sequence[Table],
    limits: str,
) -> None:
    sections = [
        "---\nlicense: other\nlibrary_name: funny\ntags: [humour, laughter]\n---",
        f"# funny: {title}\n\n{what}",
        f"## Data\n\n{own_data or default_data}",
        f"## Licence\n\n{INHERITED if own_data else RESEARCH_ONLY}",
        "## Figures",
        *(table.markdown() for table in tables),
        f"## Limits\n\n{limits}",
    ]
    (folder / CARD).write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    write_figures(folder, tables)
