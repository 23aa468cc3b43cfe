"""The paper's features of a clip: movement and saliency by time, and how far apart its tags are."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean, pvariance
from typing import Any

import cv2
import numpy as np

from funny.amusement import wordnet
from funny.core.errors import BadInput
from funny.files.textfile import read_text
from funny.media import preview as previews
from funny.media.recording import make_preview, temporary_workspace
from funny.runtime.model_thread import in_turn
from funny.scenes import judging, load_scene_model
from funny.text.captions import plain_words

SIDE = 320
MOVING = 127  # The paper's threshold: half of the range of grey.
SALIENT = 3  # times the mean of a frame's map, as Hou and Zhang set it
FLAT = 2  # levels of grey; a blank frame's residual is only rounding noise
MAX_TAGS = 10
MAX_CORPUS_MB = 500


def describe(
    file: Path, bins: int, tags: Sequence[str] | None, corpus: Path | None
) -> dict[str, Any]:
    """With `tags` None, they are the objects that are detected in the middle of each bin."""
    with temporary_workspace() as workspace:
        recording = make_preview(file, workspace)
        if not recording.has_video or not recording.preview:
            raise BadInput("The file has no video.")
        edges = np.linspace(0, recording.duration, bins + 1)
        by_bin = _by_bin(recording.preview, edges)
        if tags is None:
            middles = (edges[:-1] + edges[1:])[:: math.ceil(bins / 5)] / 2
            stills = previews.stills(recording.preview, middles.tolist())
            seen = Counter(thing.name for still in stills for thing in judging.detect(still))
            tags = [name for name, _ in seen.most_common(MAX_TAGS)]
    return {"duration": recording.duration, "bins": by_bin} | of_tags(tags, corpus)


def of_tags(tags: Sequence[str], corpus: Path | None) -> dict[str, Any]:
    tags = list(dict.fromkeys(filter(None, (" ".join(tag.casefold().split()) for tag in tags))))
    similarities, distances, notes = [], [], []
    if len(tags) < 2:
        notes.append("The semantic features need at least two tags.")
    else:
        senses = {tag: wordnet.load().sense(tag) for tag in tags}
        notes += [f"WordNet has no noun “{tag}”." for tag, sense in senses.items() if not sense]
        pairs = combinations(filter(None, senses.values()), 2)
        similarities = [wordnet.load().similarity(*pair) for pair in pairs]
        counts = _counts_in(corpus, tags) if corpus else _counts_in_scenes(tags)
        every = [google_distance(counts, *pair) for pair in combinations(range(len(tags)), 2)]
        distances = [distance for distance in every if math.isfinite(distance)]
        if apart := len(every) - len(distances):
            where = corpus.name if corpus else "the scene model's pictures; give a corpus"
            notes.append(f"{apart} of {len(every)} pairs of tags never meet in {where}.")
    return {
        "tags": tags,
        "wu_palmer": round(fmean(similarities), 4) if similarities else None,
        "wu_palmer_variance": round(pvariance(similarities), 4) if similarities else None,
        "ngd": round(fmean(distances), 4) if distances else None,
        "notes": notes,
    }


def google_distance(counts: np.ndarray, one: int, other: int) -> float:
    """`counts` says how many documents hold both of two tags; its last place stands for "any"."""
    if not counts[one, other]:
        return math.inf
    rarer, commoner = np.log(sorted([counts[one, one], counts[other, other]]))
    spread = math.log(counts[-1, -1]) - rarer
    return float((commoner - math.log(counts[one, other])) / spread) if spread > 1e-12 else 0.0


def _counts_in(corpus: Path, tags: Sequence[str]) -> np.ndarray:
    """Each row of the file is a document."""
    rows = filter(str.strip, read_text(corpus, MAX_CORPUS_MB).splitlines())
    phrases = [" ".join(plain_words(tag)) for tag in tags]
    documents = (f" {' '.join(plain_words(row))} " for row in rows)
    holds = np.array(
        [[f" {p} " in text or f" {p}s " in text for p in phrases] + [True] for text in documents]
    ).reshape(-1, len(tags) + 1)
    return holds.T.astype(int) @ holds


def _counts_in_scenes(tags: Sequence[str]) -> np.ndarray:
    model = in_turn(load_scene_model)
    kinds = [*map(model.vocabulary.kind, tags), -1]
    known, places = np.array([k is not None for k in kinds]), [kind or 0 for kind in kinds]
    return model.together.numpy()[np.ix_(places, places)] * np.outer(known, known)


def _by_bin(preview: Path, edges: np.ndarray) -> list[dict[str, float | None]]:
    """The shares of pixels that moved since the frame before, and that are salient."""
    residual = cv2.saliency.StaticSaliencySpectralResidual.create()
    values: list[list[tuple[float, float]]] = [[] for _ in edges[1:]]
    before = None
    for time, rgb in previews.frames(preview, SIDE):
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        if before is not None:
            saliency = residual.computeSaliency(grey)[1]
            salient = np.mean(saliency > SALIENT * saliency.mean()) if np.ptp(grey) > FLAT else 0
            moved = np.mean(cv2.absdiff(grey, before) > MOVING)
            values[int(edges[1:-1].searchsorted(time, "right"))].append(
                (float(moved), float(salient))
            )
        before = grey
    means = (np.mean(rows, axis=0).round(5).tolist() if rows else (None, None) for rows in values)
    return [
        {
            "start": round(float(a), 2),
            "end": round(float(b), 2),
            "movement": moved,
            "saliency": salient,
        }
        for a, b, (moved, salient) in zip(edges, edges[1:], means, strict=False)
    ]
