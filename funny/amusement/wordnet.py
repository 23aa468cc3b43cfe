"""Wu-Palmer similarity over WordNet's nouns, from the database files of any distribution."""

import re
from collections import deque
from functools import cache
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.settings import settings
from funny.files.archives import members
from funny.runtime.downloads import fetch_file

ARCHIVE = "nltk/nltk_data/raw/96f9b3252457a2b97e52aec64c3dfceeb5c312d5/packages/corpora/wordnet.zip"
SHA256 = "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
FILES = ("index.noun", "data.noun", "noun.exc")
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))


class WordNet:
    def __init__(self, path: Path) -> None:
        found = {file.name: text for file, text in members(path, lambda file: file.name in FILES)}
        if len(found) < len(FILES):
            raise BadInput(f"{path} does not hold WordNet's {', '.join(FILES)}.")
        rows = {
            name: [row.split() for row in found[name].decode().splitlines() if row[:1].strip()]
            for name in ("index.noun", "noun.exc")
        }
        self.commonest = {row[0]: int(row[-int(row[2])]) for row in rows["index.noun"]}
        self.singulars = {row[0]: row[1] for row in rows["noun.exc"]}
        self.data = found["data.noun"].replace(b"\r", b"")  # A sense's number is its offset in it.

    def sense(self, tag: str) -> int | None:
        """The commonest sense of the tag, or failing that of its last word."""
        for word in ("_".join(words := tag.casefold().split()), *words[-1:]):
            stems = (word.removesuffix(end) + stem for end, stem in PLURALS if word.endswith(end))
            for form in (word, self.singulars.get(word), *stems):
                if form in self.commonest:
                    return self.commonest[form]
        return None

    def similarity(self, one: int, other: int) -> float:
        """Twice the depth of the deepest shared ancestor, over the two depths through it."""
        ups = self._ancestors(one), self._ancestors(other)
        shared = max(sorted(ups[0].keys() & ups[1].keys()), key=self._depth)
        depth = self._depth(shared)
        return 2 * depth / (2 * depth + ups[0][shared] + ups[1][shared])

    def _parents(self, sense: int) -> list[int]:
        row = self.data[sense : self.data.index(b"|", sense)]
        return [int(number) for number in re.findall(rb" @i? (\d{8}) n", row)]

    def _depth(self, sense: int) -> int:
        return 1 + max(map(self._depth, self._parents(sense)), default=0)

    def _ancestors(self, sense: int) -> dict[int, int]:
        """With the fewest steps to each; a sense is its own."""
        steps, waiting = {sense: 0}, deque([sense])
        while waiting:
            for parent in self._parents(child := waiting.popleft()):
                if parent not in steps:
                    steps[parent] = steps[child] + 1
                    waiting.append(parent)
        return steps


@cache
def load() -> WordNet:
    address = f"{settings().github_url}/{ARCHIVE}"
    return WordNet(settings().wordnet or fetch_file(address, "wordnet.zip", SHA256))
