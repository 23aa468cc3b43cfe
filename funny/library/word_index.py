"""The library's words as numbers, in memory, so that a search need not read every line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

GAP = r"[^\pL\pN]"  # what is no part of a word, for DuckDB and Arrow


@dataclass(frozen=True)
class Phrase:
    """Words that follow each other. As a query's parameter, it stands for `WordIndex.bitmap`."""

    words: Sequence[str]
    partial: bool = False  # whether each may be a part of a word


def words_of(text: str) -> list[str]:
    return _split(pa.array([text]))[0].to_pylist()


class WordIndex:
    def __init__(self, batches: Iterable[pa.RecordBatch], size: int) -> None:
        """Each batch has row numbers below `size`, and their folded texts."""
        self.parts = [_Part(*batch.columns) for batch in batches]
        self.size = size

    def bitmap(self, phrase: Phrase) -> bytes:
        """A bit for each row, which is set if it has the phrase."""
        found = np.zeros(self.size + 1, bool)  # DuckDB refuses an empty bit string.
        for part in self.parts:
            found[part.rows_with(phrase)] = True
        return np.packbits(found).tobytes()


class _Part:
    """Some of the lines. Indexing them all at once would take much memory."""

    def __init__(self, rows: pa.Array, texts: pa.Array) -> None:
        # Splitting at spaces is quick, and leaves few distinct pieces for the pattern.
        spaced = pc.split_pattern(texts, " ")
        pieces = spaced.flatten().dictionary_encode()
        words, first_words = _split(pieces.dictionary)
        coded = words.dictionary_encode()
        spelt_out = pa.ListArray.from_arrays(first_words, coded.indices).take(pieces.indices)
        self.rows, self.vocabulary = rows.to_numpy().copy(), coded.dictionary
        # Every word of every line, as its place in the vocabulary.
        self.codes = spelt_out.flatten().to_numpy().astype(np.min_scalar_type(len(self.vocabulary)))
        self.borders = spelt_out.offsets.take(spaced.offsets).to_numpy().astype(np.intp)
        self.is_border = np.zeros(len(self.codes) + 1, bool)
        self.is_border[self.borders] = True

    def rows_with(self, phrase: Phrase) -> NDArray[np.int64]:
        first, *others = phrase.words
        places = np.flatnonzero(self._are(self.codes, first, phrase.partial))
        for word in others:
            places = places[~self.is_border[places + 1]] + 1
            places = places[self._are(self.codes[places], word, phrase.partial)]
        return self.rows[np.diff(np.searchsorted(places, self.borders)) > 0]

    def _are(self, codes: NDArray[np.integer], word: str, partial: bool) -> NDArray[np.bool_]:
        if partial:
            fits = pc.match_substring(self.vocabulary, word).to_numpy(zero_copy_only=False)
            return fits.take(codes)
        return codes == self.vocabulary.index(word).as_py()  # which is -1 if it is absent


def _split(texts: pa.Array) -> tuple[pa.Array, NDArray[np.int64]]:
    """The words of all the texts, and where each text's begin and the last one's end."""
    split = pc.split_pattern_regex(texts, f"{GAP}+")
    is_word = pc.not_equal(split.flatten(), "")
    before = np.cumulative_sum(is_word.to_numpy(zero_copy_only=False), include_initial=True)
    return split.flatten().filter(is_word), before[split.offsets.to_numpy()]
