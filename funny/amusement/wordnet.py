"""Wu-Palmer similarity over WordNet's nouns, from the database files of any distribution."""

import io
import warnings
from functools import cache
from pathlib import Path

import nltk.data
from nltk.corpus.reader.wordnet import NOUN, Synset, WordNetCorpusReader
from nltk.data import FileSystemPathPointer, SeekableUnicodeStreamReader

from funny.core.errors import BadInput, FunnyError
from funny.core.settings import settings
from funny.files.archives import members
from funny.runtime.downloads import fetch_file

ARCHIVE = "nltk/nltk_data/raw/96f9b3252457a2b97e52aec64c3dfceeb5c312d5/packages/corpora/wordnet.zip"
SHA256 = "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
FILES = ("index.noun", "data.noun", "noun.exc")
# Debian leaves out the names of WordNet's 45 source files, which NLTK reads but we never use.
LEXNAMES = "".join(f"{number} unnamed 0\n" for number in range(45)).encode()


class WordNet(WordNetCorpusReader):
    """NLTK's reader, given the nouns alone, from a folder or an archive."""

    def __init__(self, path: Path) -> None:
        found = members(path, lambda file: file.name in FILES)
        # A sense's number is its offset in a file with Unix line ends.
        self.files = {file.name: content.replace(b"\r", b"") for file, content in found}
        if len(self.files) < len(FILES):
            raise BadInput(f"{path} does not hold WordNet's {', '.join(FILES)}.")
        self.files["lexnames"] = LEXNAMES
        nltk.data.path.append(str(path))  # NLTK takes a corpus only from a place listed here.
        with warnings.catch_warnings(action="ignore"):  # that other languages are absent
            super().__init__(FileSystemPathPointer(str(path)), None)

    def open(self, file: str) -> SeekableUnicodeStreamReader:
        return SeekableUnicodeStreamReader(io.BytesIO(self.files.get(file, b"")), "utf-8")

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need this map, for which NLTK would want its own download."""

    def sense(self, tag: str) -> Synset | None:
        """The commonest sense of the tag, or failing that of its last word."""
        for word in ("_".join(words := tag.casefold().split()), *words[-1:]):
            if senses := self.synsets(word, NOUN):
                return senses[0]
        return None

    def similarity(self, one: Synset, other: Synset) -> float:
        return one.wup_similarity(other)


@cache
def load() -> WordNet:
    address = f"{settings().github_url}/{ARCHIVE}"
    try:
        path = settings().wordnet or fetch_file(address, "wordnet.zip", SHA256)
    except FunnyError as error:
        raise FunnyError(f"{error} FUNNY_WORDNET names a copy of WordNet.") from error
    return WordNet(path)
