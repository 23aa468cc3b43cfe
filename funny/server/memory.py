"""What results take in memory, and giving it back to the system."""

import ctypes
import gc
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from funny.core.records import Clip, Moment

JOB_BYTES = 100_000  # far more than a job without a clip takes, so that their number is bounded too
MOMENT_BYTES = 1000  # without its words
RECORD_BYTES = 250  # a word, a laugh or an array's header
NUMBER_BYTES = 32


def size_of(clips: Iterable[Clip], shared: Clip | None = None) -> int:
    """An estimate in bytes. What the clips have in common counts once; what `shared` has, never."""
    seen: set[int] = set()

    def unseen(parts: Iterable[Any]) -> Iterator[Any]:
        for part in parts:
            if id(part) not in seen:
                seen.add(id(part))
                yield part

    def size(clip: Clip) -> int:
        analysis = clip.analysis
        total = sum(map(sys.getsizeof, unseen([analysis.moments, clip.tokens, *analysis.notes])))
        total += NUMBER_BYTES * sum(map(len, unseen([analysis.laughter_curve])))
        total += RECORD_BYTES * sum(map(len, unseen([analysis.laughs, analysis.applause])))
        total += sum(map(_moment_size, unseen(analysis.moments)))
        return total + sum(map(_tokens_size, unseen(clip.tokens)))

    if shared:
        size(shared)
    return sum(map(size, clips))


def give_back() -> None:
    """glibc keeps what a program has freed until it is asked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _moment_size(moment: Moment) -> int:
    numbers = NUMBER_BYTES * len(moment.frame_times)
    return MOMENT_BYTES + sys.getsizeof(moment.text) + RECORD_BYTES * len(moment.words) + numbers


def _tokens_size(tokens: Sequence[Any]) -> int:
    return sum(RECORD_BYTES + part.nbytes for part in tokens if part is not None)
