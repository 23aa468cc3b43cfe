"""What each dataset is. The facts are in datasets/catalogue.toml."""

import re
import tomllib
from dataclasses import dataclass

from funny.core.errors import BadInput
from funny.core.sample import DATASETS

OWN_SOURCE = "The operator's own episodes"  # marks a dataset that `funny index` made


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
    entries = tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: Card(name, **facts) for name, facts in entries.items()}


def own_card(show: str) -> Card:
    """For a user's own episodes, which never take the name of a dataset in the catalogue."""
    if not (name := "-".join(re.findall(r"[^\W_]+", show.casefold()))):
        raise BadInput("The show's name needs at least one letter or digit.")
    return Card(
        name=f"my-{name}" if name in catalogue() else name,
        title=show,
        source=OWN_SOURCE,
        licence="Unknown",
        public=False,
        label="laugh",
        labelled_by="This app's laughter detector (model-labelled)",
    )


def not_installed(name: str) -> BadInput:
    advice = "`funny datasets list` names them"
    if name in catalogue():
        advice = f"`funny datasets add {name}` adds it"
    return BadInput(f"The library has no dataset {name}; {advice}.")
