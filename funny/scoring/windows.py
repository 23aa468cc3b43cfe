"""What the model may see of a line: nothing after its last word, and no laughter.

Training and serving both cut their windows here, for lines with and without a laugh alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy import ndimage

from funny.core import intervals
from funny.core.records import Line
from funny.laughter.heard import Heard, Read
from funny.media.decoded_files import SAMPLE_RATE
from funny.media.levels import level_db
from funny.media.recording import Recording

VERSION = 2  # part of the key of every cached encoder output
WINDOW_SECONDS = 8
LAUGH_MARGIN_SECONDS = 0.08  # a laugh is faintly audible before it is detected
LEVEL_RATE = 50
QUIET_DB = 30  # below the window's loud parts
SILENT_DB = -70
KEPT_PAUSE_SECONDS = 0.3
MIN_SOUND_SECONDS = 0.2
MIN_STRETCH_SECONDS = 2.5  # a shorter gap between lines is only a pause
MAX_STRETCH_SECONDS = 6


@dataclass(frozen=True)
class Window:
    end: float
    sound: np.ndarray | None = None
    frames: Mapping[int, np.ndarray] = field(default_factory=dict)  # by second
    words: int = 0  # in the line
    spoken_seconds: float = 0  # of the line, without its pauses


def window_for(line: Line, recording: Recording, heard: Heard, earlier_by: float = 0) -> Window:
    if line.start >= recording.duration:
        return Window(line.end)
    end = last_word_end(line, heard) - earlier_by
    frames = recording.frames(end - WINDOW_SECONDS, end)
    unlaughed = {
        second: frames[second]
        for second, time in recording.frame_times(end - WINDOW_SECONDS, end).items()
        if time <= end and not intervals.touching(heard.laughter, time, time)
    }
    spoken = intervals.total(intervals.within(heard.speech, line.start, end))
    sound = cut_sound(recording.audio, heard, end)
    return Window(end, sound, unlaughed, len(line.text.split()), spoken)


def cut_sound(read: Read, heard: Heard, end: float) -> np.ndarray | None:
    """The sound before `end`, with laughs cut out and pauses shortened.

    Shortening the pauses makes a laugh and the silence that replaces it come out the same.
    """
    start = max(0, end - WINDOW_SECONDS)
    nearby = intervals.touching(heard.laughter, start - 1, end + 1)
    laughs = intervals.join((a - LAUGH_MARGIN_SECONDS, b + LAUGH_MARGIN_SECONDS) for a, b in nearby)
    pieces = [read(a, b) for a, b in intervals.outside(laughs, start, end)]
    sound = np.concatenate([np.zeros(0, np.float32), *pieces])
    size = SAMPLE_RATE // LEVEL_RATE
    sound = sound[len(sound) % size :]
    level = level_db(sound, LEVEL_RATE)
    loud = level > max(SILENT_DB, level.max(initial=SILENT_DB) - QUIET_DB)
    if loud.sum() < MIN_SOUND_SECONDS * LEVEL_RATE:
        return None
    kept = ndimage.maximum_filter1d(loud, round(KEPT_PAUSE_SECONDS * LEVEL_RATE))
    kept[np.flatnonzero(loud)[-1] + 1 :] = False  # The pause after a line gives the laugh away.
    return sound[np.repeat(kept, size)]


def last_word_end(line: Line, heard: Heard) -> float:
    """When the voice stops, or the laugh starts if that is sooner. Subtitles outstay both."""
    speech = intervals.within(heard.speech, line.start, line.end)
    if not line.text:
        return line.end
    if len(speech) > 1 and speech[-1][1] == line.end and line.end - speech[-1][0] < 0.25:
        speech.pop()  # the next line's first sound
    first, end = (speech[0][0], speech[-1][1]) if speech else (line.start, line.end)
    for start, _ in intervals.touching(heard.laughter, end - 0.1, end):
        if start > first + MIN_SOUND_SECONDS:
            return start
    return end


def silent_stretches(lines: Sequence[Line], heard: Heard, start: float, end: float) -> list[Line]:
    """The parts of a range with no line, speech or laughter, as lines without text.

    One may end just where a laugh starts, so they are never trained on or used to judge a model.
    """
    taken = [(line.start, line.end) for line in lines if line.end > start and line.start < end]
    taken += [
        *intervals.within(heard.laughter, start, end),
        *intervals.within(heard.speech, start, end),
    ]
    stretches = []
    for first, last in intervals.outside(intervals.join(taken), start, end):
        if last - first >= MIN_STRETCH_SECONDS:
            count = int(np.ceil((last - first) / MAX_STRETCH_SECONDS))
            edges = np.linspace(first, last, count + 1).round(2).tolist()
            stretches += [Line(a, b, "") for a, b in pairwise(edges)]
    return stretches
