"""Find a line of one night in another night's words, whatever the line breaks and the order."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rapidfuzz.distance import LCSseq

# A word's weight is how much it says about which joke this is.
FILLER_WEIGHT = 0.25
RARE_COUNT = 3  # A word that a night uses more often than this weighs less.
DISTINCTIVE_WEIGHT = 4  # A lighter line is known by the words before it, too,
QUOTABLE_WEIGHT = 2  # unless it weighs this much and both nights have it once, word for word.
QUOTED_QUALITY = 2  # above that of any other match
MIN_SIMILARITY = 0.62
MIN_ENDING_SHARE = 0.45  # of the line's second half: a new punchline makes a new joke
MAX_WORDS = 30  # of a line, from its end
CONTEXT_WORDS = 10  # before a line, which tell two tellings in one night apart
MAX_SKIPPED_WORDS = 3  # between a match's first or last word and the rest of it
# These bound the work for one line, so that time grows with the nights' length and no faster.
PAIRS_TRIED, PLACES_PER_PAIR, CANDIDATES = 12, 40, 4

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_CONTRACTION = re.compile(r"['’](?:s|m|re|ve|ll|d)\b")
_NEGATION = re.compile(r"n['’]t\b|(?<=\bcan)not\b")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_FILLERS = frozenset(
    """a about actually ah all also am an and any are as at basically be because been but by ca can
    could did do does for from get go going gonna got guy guys had has have he her here hey him his
    how huh i if in into is it its just know let like literally lot me mean mm my no not now of oh
    ok okay on one or our out really right said say says she should so some than that the their them
    then there these they thing think this those to too uh um up us very was we well were what when
    where which who why will with wo would yeah yes you your thank thanks much good""".split()  # noqa: SIM905
)


def words_of(text: str) -> list[str]:
    """In lower case, without accents, punctuation or contractions."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _WORD.findall(_NEGATION.sub(" not", _CONTRACTION.sub("", plain)))


def is_filler(word: str) -> bool:
    return word in _FILLERS


@dataclass(frozen=True)
class Match:
    """Where a line is told again, as places in the other night's words."""

    first: int
    last: int
    quality: float  # to choose between matches


class Night:
    """Lines as one run of words."""

    def __init__(self, lines: Sequence[Sequence[str]]) -> None:
        plain = [word for line in lines for word in line]
        self.words = [_ENDING.sub("", word) for word in plain]
        self.line_of = [number for number, line in enumerate(lines) for _ in line]
        self.line_starts = [0, *accumulate(map(len, lines))]
        counts = Counter(self.words)
        self.substance = [FILLER_WEIGHT if is_filler(word) else 1 for word in plain]
        self.weights = [
            max(FILLER_WEIGHT, substance * min(1, (RARE_COUNT / counts[word]) ** 0.25))
            for word, substance in zip(self.words, self.substance, strict=True)
        ]
        self._lines_with: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for line in range(len(lines)):
            self._lines_with[self._line_words(line)].append(line)
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place, key in self._keys(range(len(self.words))):
            self._places[key].append(place)

    def weight(self, start: int, stop: int) -> float:
        return sum(self.weights[start:stop])

    def substance_of(self, start: int, stop: int) -> float:
        """The weight that the words would have if all were rare."""
        return sum(self.substance[start:stop])

    def has(self, words: Sequence[str]) -> bool:
        """Whether most of these words' neighbouring pairs occur here."""
        return 2 * sum(pair in self._places for pair in pairwise(words)) >= len(words)

    def retellings(self, line: int, other: Night) -> Iterator[Match]:
        """The places where `other` tells this line of ours."""
        stop = self.line_starts[line + 1]
        own = range(max(self.line_starts[line], stop - MAX_WORDS), stop)
        start, earliest = own.start, max(0, stop - MAX_WORDS)
        while start > earliest and self.substance_of(start, stop) < DISTINCTIVE_WEIGHT:
            start -= 1
        passage, whole = range(start, stop), self._line_words(line)
        twins = other._lines_with.get(whole, [])
        is_quotable = self.substance_of(own.start, stop) >= QUOTABLE_WEIGHT
        if is_quotable and len(twins) == len(self._lines_with[whole]) == 1:
            last = other.line_starts[twins[0] + 1] - 1
            yield Match(last + 1 - len(own), last, QUOTED_QUALITY)
            return
        for end in other._likely_ends(self, passage):
            pairs = self._aligned(passage, other, end)
            if self._similarity(passage, other, pairs) < MIN_SIMILARITY:
                continue
            pairs = [(ours, theirs) for ours, theirs in pairs if ours in own]
            similarity = self._similarity(own, other, pairs)
            if similarity >= MIN_SIMILARITY and self._keeps_its_point(own, pairs):
                first, last = pairs[0][1], pairs[-1][1]
                context = LCSseq.similarity(self._before(pairs[0][0]), other._before(first))
                yield Match(first, last, similarity + 0.2 * context / CONTEXT_WORDS)

    def _line_words(self, line: int) -> tuple[str, ...]:
        return tuple(self.words[self.line_starts[line] : self.line_starts[line + 1]])

    def _keys(self, places: range) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each word, and each pair of neighbours, with the place where it ends."""
        for place in places:
            yield place, (self.words[place],)
            if place > places.start:
                yield place, (self.words[place - 1], self.words[place])

    def _likely_ends(self, source: Night, passage: range) -> list[int]:
        """Where the passage would end here, by the votes of its rarest words and pairs."""
        shared = [(at, self._places[k]) for at, k in source._keys(passage) if k in self._places]
        shared.sort(key=lambda found: len(found[1]))
        votes: Counter[int] = Counter()
        for at, places in shared[:PAIRS_TRIED]:
            votes.update(place + passage.stop - at for place in places[:PLACES_PER_PAIR])
        return [end for end, _ in votes.most_common(CANDIDATES)]

    def _aligned(self, passage: range, other: Night, end: int) -> list[tuple[int, int]]:
        """The places, here and there, of the words that the two share in the same order."""
        ours = self.words[passage.start : passage.stop]
        offset, stop = other._tightest(ours, end)
        theirs = other.words[offset:stop]
        pairs = [
            (passage.start + block.a + step, offset + block.b + step)
            for block in LCSseq.editops(ours, theirs).as_matching_blocks()
            for step in range(block.size)
        ]
        while len(pairs) > 1 and pairs[1][1] - pairs[0][1] > MAX_SKIPPED_WORDS + 1:
            del pairs[0]
        while len(pairs) > 1 and pairs[-1][1] - pairs[-2][1] > MAX_SKIPPED_WORDS + 1:
            del pairs[-1]
        return pairs

    def _tightest(self, words: list[str], end: int) -> tuple[int, int]:
        """The shortest run near `end` that shares the most words; comedians repeat theirs."""

        def shared(start: int, stop: int) -> int:
            return LCSseq.similarity(words, self.words[start:stop])

        runs = [
            (max(0, end - len(words) - more), end + more) for more in range(3 + len(words) // 4)
        ]
        start, stop = max(runs, key=lambda run: shared(*run))
        most = shared(start, stop)
        while start < stop and shared(start + 1, stop) == most:
            start += 1
        while start < stop and shared(start, stop - 1) == most:
            stop -= 1
        return start, stop

    def _similarity(self, passage: range, other: Night, pairs: list[tuple[int, int]]) -> float:
        """The share of the weight that is matched. Words that `other` adds count half."""
        if not pairs:
            return 0
        matched = sum(self.weights[ours] for ours, _ in pairs)
        added = other.weight(pairs[0][1], pairs[-1][1] + 1)
        added -= sum(other.weights[theirs] for _, theirs in pairs)
        return round(matched / (self.weight(passage.start, passage.stop) + added / 2), 6)

    def _keeps_its_point(self, line: range, pairs: list[tuple[int, int]]) -> bool:
        """Most of the words that are not fillers are matched, and enough of the ending."""
        telling = {at for at in line if self.substance[at] > FILLER_WEIGHT}
        if telling and 2 * len(telling.intersection(ours for ours, _ in pairs)) <= len(telling):
            return False
        half = self.weight(line.start, line.stop) / 2
        start = next(at for at in reversed(line) if self.weight(at, line.stop) >= half)
        matched = sum(self.weights[ours] for ours, _ in pairs if ours >= start)
        return matched >= MIN_ENDING_SHARE * self.weight(start, line.stop)

    def _before(self, place: int) -> list[str]:
        return self.words[max(0, place - CONTEXT_WORDS) : place]
