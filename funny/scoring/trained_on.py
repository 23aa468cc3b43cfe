"""Which episodes a checkpoint was trained on, kept as hashes from which no text can be read."""

import zlib
from collections.abc import Iterable

from funny.text.captions import plain_words

PHRASE = 6  # words
KEEP_ONE_IN = 16
MIN_HITS = 3
MIN_SHARE = 0.12  # of an episode's phrases


class TrainedOn:
    def __init__(self, hashes: Iterable[int] = ()) -> None:
        self.hashes = set(hashes)

    def add(self, name: str | None, texts: Iterable[str]) -> None:
        self.hashes |= _phrases(texts) | ({_hash(name)} if name else set())

    def has_name(self, name: str) -> bool:
        return _hash(name) in self.hashes

    def has_words(self, texts: Iterable[str]) -> bool:
        """Finds an episode under any file name, also when it was transcribed with errors."""
        phrases = _phrases(texts)
        return len(phrases & self.hashes) >= max(MIN_HITS, MIN_SHARE * len(phrases))


def _phrases(texts: Iterable[str]) -> set[int]:
    words = plain_words(" ".join(texts))
    hashes = (_hash(" ".join(words[i : i + PHRASE])) for i in range(len(words) - PHRASE + 1))
    return {value for value in hashes if value % KEEP_ONE_IN == 0}


def _hash(text: str) -> int:
    return zlib.crc32(text.casefold().encode(errors="replace")) >> 1
