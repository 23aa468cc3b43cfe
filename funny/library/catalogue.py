"""What each dataset is. A card in datasets/ is the one place that says so."""

import re
from dataclasses import dataclass

from funny.core.errors import BadInput
from funny.core.sample import DATASETS


@dataclass(frozen=True)
class Card:
    name: str
    title: str
    source: str
    licence: str
    public: bool  # whether its lines may be shown beyond the user's own machine
    label: str  # "laugh" or "sarcasm"
    labelled_by: str


def catalogue() -> dict[str, Card]:
    cards = {}
    for file in sorted(DATASETS.glob("*.md")):
        text = file.read_text(encoding="utf-8").replace("`", "")
        facts = dict(re.findall(r"^\| ([^|]+) \| ([^|]+) \|$", text, re.MULTILINE))
        cards[file.stem] = Card(
            name=file.stem,
            title=text.partition("\n")[0].removeprefix("# "),
            source=facts["Source"],
            licence=facts["Licence"],
            public=facts["Public display"] == "Yes",
            label=facts["Label"].lower(),
            labelled_by=facts["Labelled by"],
        )
    return cards


def own_card(show: str) -> Card:
    """For a user's own episodes, which never take the name of a dataset in the catalogue."""
    if not (name := "-".join(re.findall(r"[^\W_]+", show.casefold()))):
        raise BadInput("The show's name needs at least one letter or digit.")
    return Card(
        name=f"my-{name}" if name in catalogue() else name,
        title=show,
        source="The operator's own episodes",
        licence="Unknown",
        public=False,
        label="laugh",
        labelled_by="This app's laughter detector (model-labelled)",
    )
