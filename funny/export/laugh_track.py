"""Add laughter to a clip that has none, where the model expects it and for as long."""

from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import av
import numpy as np

from funny.core import sample, summary
from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.core.records import Analysis
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE as RATE
from funny.media.recording import make_preview, temporary_workspace
from funny.media.soundtrack import SoundTrack, faded

DELAY_SECONDS = 0.1
STEP_SECONDS = 10
LEVEL = 0.7  # of the speech's
MAX_LAUGHTER_MINUTES = 5
MIN_LEVEL = 1e-3


def spans(analysis: Analysis) -> list[Span]:
    """After each line that is likelier than not to get a laugh; failing that, after the best."""
    moments = [analysis.moments[i] for i in summary.best_predicted(analysis)]
    moments = [moment for moment in moments if moment.start < analysis.duration]
    likely = [moment for moment in moments if moment.score >= summary.LIKELY] or moments[:1]
    starts = ((m.window_end + DELAY_SECONDS, m.expected_laugh_seconds) for m in likely)
    return sorted((start, start + seconds) for start, seconds in starts)


def write(analysis: Analysis, preview: Path, target: Path, laughter: Path | None) -> None:
    if analysis.laughs:
        raise BadInput("This clip already has an audience, so it gets no laugh track.")
    if not (chosen := spans(analysis)):
        raise BadInput("The clip has no scored moment to laugh at.")
    levels = [previews.sound(preview, max(0, start - 2), start).std() for start, _ in chosen[:20]]
    laugh = _laugh(laughter or sample.LAUGHTER) * LEVEL * max(0.02, float(np.median(levels)))
    duration = max(analysis.duration, *(end for _, end in chosen))
    with ExitStack() as stack:
        source = stack.enter_context(av.open(preview))
        file = stack.enter_context(av.open(target, "w", "mp4", options={"movflags": "faststart"}))
        video = [file.add_stream_from_template(stream) for stream in source.streams.video]
        packets = (p for p in source.demux(video=0) if p.dts is not None) if video else ()
        steps = groupby(packets, lambda packet: packet.dts * packet.time_base // STEP_SECONDS)
        track = SoundTrack(file)
        for step, group in steps:
            for packet in group:
                packet.stream = video[0]
                file.mux(packet)
            _mix(track, preview, min(duration, float(step + 1) * STEP_SECONDS), chosen, laugh)
        _mix(track, preview, duration, chosen, laugh)
        track.close()


def _mix(
    track: SoundTrack, preview: Path, until: float, laughs: list[Span], laugh: np.ndarray
) -> None:
    while (first := track.samples) < round(until * RATE):
        sound = previews.sound(preview, first / RATE, min(until, first / RATE + STEP_SECONDS))
        for start, end in laughs:
            offset, count = round(start * RATE) - first, round((end - start) * RATE)
            if -count < offset < sound.shape[1]:
                whole = faded(laugh[:, np.arange(count) % laugh.shape[1]], 0.05, 0.4)
                part = whole[:, max(0, -offset) : sound.shape[1] - offset]
                sound[:, max(0, offset) : max(0, offset) + part.shape[1]] += part
        if not sound.size:
            return
        track.add(sound)


def _laugh(file: Path) -> np.ndarray:
    """From where the file first gets loud, at unit level."""
    with temporary_workspace() as workspace:
        recording = make_preview(file, workspace, MAX_LAUGHTER_MINUTES)
        sound = previews.sound(recording.preview or Path(), 0, recording.duration)
    level = np.abs(sound).max(0, initial=0)
    if level.max(initial=0) < MIN_LEVEL:
        raise BadInput(f"{file.name} holds no sound to use as laughter.")
    loud = np.flatnonzero(level > 0.1 * level.max())
    sound = sound[:, loud[0] : min(loud[-1] + 1, loud[0] + 4 * RATE)]
    return sound / max(float(sound.std()), MIN_LEVEL)
