"""Which episodes a checkpoint was trained on, kept as hashes from which no text can be read."""

import zlib
from collections.abc import Iterable

from funny.text.captions import plain_words

RUN_WORDS = 6
KEEP_ONE_IN = 16
MIN_HITS = 3
MIN_SHARE = 0.12  # of an episode's runs of words


class TrainedOn:
    def __init__(self, hashes: Iterable[int] = ()) -> None:
        self.hashes = set(hashes)

    def add(self, name: str | None, texts: Iterable[str]) -> None:
        self.hashes |= _word_runs(texts) | ({_hash(name)} if name else set())

    def has_name(self, name: str) -> bool:
        return _hash(name) in self.hashes

    def has_words(self, texts: Iterable[str]) -> bool:
        """Finds an episode under any file name, also when it was transcribed with errors."""
        runs = _word_runs(texts)
        return len(runs & self.hashes) >= max(MIN_HITS, MIN_SHARE * len(runs))


def _word_runs(texts: Iterable[str]) -> set[int]:
    words = plain_words(" ".join(texts))
    hashes = (_hash(" ".join(words[i : i + RUN_WORDS])) for i in range(len(words) - RUN_WORDS + 1))
    return {value for value in hashes if value % KEEP_ONE_IN == 0}


def _hash(text: str) -> int:
    return zlib.crc32(text.casefold().encode(errors="replace")) >> 1
