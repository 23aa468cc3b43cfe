"""FunnyNet-W's unsupervised detector: cancel the centred voice, find peaks, cluster music away."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage
from sklearn.cluster import KMeans

from funny.core import intervals
from funny.core.errors import BadInput
from funny.core.records import Analysis, Laugh, Request
from funny.laughter.network import PIECE_SECONDS, LaughterConfig
from funny.media.levels import at_standard_level, level_db
from funny.media.recording import Recording, temporary_workspace
from funny.runtime.whisper_encoder import SoundEncoder

LEVEL_RATE = 25
SMOOTHING = 5  # frames
READ_SECONDS = 60
QUIET, LOUD = 20, 98  # percentiles of the level; a peak rises above the middle between them
MAX_RANGE_DB = 30  # so that digital silence does not drag the threshold down
MIN_RANGE_DB = 6
CLUSTERS = 4
MIN_PEAKS = 20  # with fewer, the odd cluster is as likely to be laughter as music

TOO_FEW = "There are too few peaks to cluster, so music may be marked too; give a whole folder."


@dataclass(frozen=True)
class Peaks:
    """The loud stretches of one recording's side channel, each with an embedding."""

    file: Path
    duration: float
    laughs: Sequence[Laugh]
    embeddings: Sequence[np.ndarray]


def find_peaks(request: Request, encoder: SoundEncoder) -> Peaks:
    with temporary_workspace() as workspace:
        recording = Recording(request, workspace)
        if not recording.has_audio:
            raise BadInput("The file has no audio track.")
        if not recording.is_stereo:
            raise BadInput(
                "The channels method cancels the voice by subtracting left from right, but this "
                "sound is mono or has the same in both; use the default method."
            )
        starts = np.arange(0, recording.duration, READ_SECONDS)
        parts = [level_db(recording.side(s, s + READ_SECONDS), LEVEL_RATE) for s in starts]
        laughs = _loud_stretches(ndimage.uniform_filter1d(np.concatenate(parts), SMOOTHING))
        sounds = (recording.side(x.start, min(x.end, x.start + PIECE_SECONDS)) for x in laughs)
        states = (encoder(at_standard_level(sound)[None])[-1][0] for sound in sounds)
        embeddings = [state.float().mean(0).cpu().numpy() for state in states]
    return Peaks(request.file, recording.duration, laughs, embeddings)


def without_music(recordings: Sequence[Peaks]) -> list[Analysis]:
    """Laughs far outnumber musical cues, so the cluster furthest from the usual peak is dropped.

    The paper drops the smallest, which is too often a few laughs that happen to be alike.
    """
    embeddings = [embedding for peaks in recordings for embedding in peaks.embeddings]
    kept, notes = np.ones(len(embeddings), bool), (TOO_FEW,)[: len(embeddings) < MIN_PEAKS]
    if not notes:
        clustering = KMeans(CLUSTERS, n_init=10, random_state=0).fit(np.array(embeddings))
        apart = np.linalg.norm(clustering.cluster_centers_ - np.median(embeddings, axis=0), axis=1)
        kept = clustering.labels_ != apart.argmax()
    verdicts = iter(kept)
    return [
        Analysis(str(p.file), p.duration, notes, tuple(x for x in p.laughs if next(verdicts)))
        for p in recordings
    ]


def _loud_stretches(level: np.ndarray) -> list[Laugh]:
    """A peak's confidence is its height between the quiet and the loud level."""
    if not len(level):
        return []
    quiet, loud = np.percentile(level, [QUIET, LOUD])
    if loud - quiet < MIN_RANGE_DB:
        return []
    height = np.clip(1 - (loud - level) / min(loud - quiet, MAX_RANGE_DB), 0, 1)
    spans = intervals.from_mask(height > 0.5, LEVEL_RATE)
    return [
        Laugh(a, b, round(float(height[round(a * LEVEL_RATE) : round(b * LEVEL_RATE)].mean()), 3))
        for a, b in intervals.join(spans, LaughterConfig.join_seconds)
        if b - a >= LaughterConfig.min_seconds - 1e-9
    ]
