"""Key frames, which decode on their own. A phone stores one a second, so no others are needed."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from funny.media.decoded_files import whole_seconds

MAX_GAP_SECONDS = 1.3  # A phone's 30 frames take longer than a second in dim light.
PROGRESSIVE = (0, 1)  # FFmpeg's field orders for "unknown" and "progressive"


def stands_alone(packet: Any) -> bool:
    """That of an interlaced video may be half a picture, and a trimmed one hides its first."""
    is_whole = packet.stream.cctx.field_order in PROGRESSIVE
    return packet.is_keyframe and is_whole and not packet.is_discard


def one_for_each_second(times: Sequence[float], end: float) -> list[float] | None:
    """The key frame nearest to each whole second before `end`; None if they are too far apart."""
    times = sorted(times)
    if not times or any(b - a > MAX_GAP_SECONDS for a, b in pairwise([0, *times, end])):
        return None

    def nearest(second: int) -> float:
        place = bisect_left(times, second)
        return min(times[max(0, place - 1) : place + 1], key=lambda time: abs(time - second))

    return [nearest(second) for second in whole_seconds(end)]
