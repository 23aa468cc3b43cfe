"""FunnyNet-W's unsupervised detector: cancel the centred voice, find peaks, cluster music away."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage, signal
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
MIN_PEAKS = 20  # with fewer, clusters mean little
MUSICAL = 0.2  # how steady a cluster's tones must be for it to be music
TONE_SAMPLES = 1024  # in one spectrum

TOO_FEW = "There are too few peaks to cluster, so music may be marked too; give a whole folder."


@dataclass(frozen=True)
class Peaks:
    """The loud stretches of one recording's side channel, with what tells music apart."""

    file: Path
    duration: float
    laughs: Sequence[Laugh]
    embeddings: Sequence[np.ndarray]
    steadiness: Sequence[float]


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
        embeddings, steadiness = [], []
        for laugh in laughs:
            end = min(laugh.end, laugh.start + PIECE_SECONDS)
            sound = at_standard_level(recording.side(laugh.start, end))
            embeddings.append(encoder(sound[None])[-1][0].float().mean(0).cpu().numpy())
            steadiness.append(tone_steadiness(sound))
    return Peaks(request.file, recording.duration, laughs, embeddings, steadiness)


def tone_steadiness(sound: np.ndarray) -> float:
    """How alike the spectrum's fine peaks are an eighth of a second later, from about 0 to 1.

    Music holds its notes, and the voices in a crowd do not.
    """
    _, _, power = signal.spectrogram(sound, window="hann", nperseg=TONE_SAMPLES, noverlap=0)
    level = np.log(power[: TONE_SAMPLES // 4] + 1e-12)  # up to 4 kHz, where notes are clearest
    fine = level - ndimage.uniform_filter1d(level, 15, axis=0)
    return float(np.sum(fine[:, 2:] * fine[:, :-2]) / (np.sum(fine[:, 2:] ** 2) + 1e-9))


def without_music(recordings: Sequence[Peaks]) -> list[Analysis]:
    """The peaks of all the recordings are clustered, and the clusters that hold notes dropped.

    The paper always drops the smallest, which loses laughs wherever there is no music.
    """
    embeddings = [embedding for peaks in recordings for embedding in peaks.embeddings]
    steadiness = np.array([value for peaks in recordings for value in peaks.steadiness])
    kept = np.ones(len(embeddings), bool)
    notes: tuple[str, ...] = ()
    if len(embeddings) < MIN_PEAKS:
        notes = (TOO_FEW,)
    else:
        clusters = KMeans(CLUSTERS, n_init=10, random_state=0).fit_predict(np.array(embeddings))
        for cluster in np.unique(clusters):
            kept[clusters == cluster] = np.median(steadiness[clusters == cluster]) < MUSICAL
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
