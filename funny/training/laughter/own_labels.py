"""Train, fine-tune and judge the detector on recordings that were labelled in Audacity."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from funny.core import intervals
from funny.core.errors import BadInput
from funny.core.figures import Cell, Table
from funny.core.intervals import Span
from funny.core.progress import track
from funny.core.records import Request
from funny.corpora.audacity import read_labels
from funny.files.folders import beside, recordings_in
from funny.laughter.detector import MARGIN_SECONDS, STEP_SECONDS, Detector, cut_pieces, laugh_spans
from funny.laughter.network import LAUGHTER, PIECE_SECONDS, RATE, Head, features
from funny.media.recording import Recording, temporary_workspace
from funny.pipeline import analysing
from funny.runtime import hub
from funny.training import metrics, model_cards
from funny.training.laughter.card import write_card
from funny.training.laughter.fit import BATCH, Example, fit_head, loss
from funny.training.laughter.validation import THRESHOLDS
from funny.training.loop import Best
from funny.training.splits import split_groups

STEPS = 300  # at least
MIN_EPOCHS = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelledRecording:
    file: Path
    laughs: Sequence[Span]


def read_folder(folder: Path) -> list[LabelledRecording]:
    """Each recording that has a label file of the same name."""
    labelled = []
    for file in recordings_in(folder):
        if labels := beside(file, [".txt"]):
            labelled.append(LabelledRecording(file, read_labels(labels)))
        else:
            log.warning("Skipped %s, which has no %s.txt beside it.", file.name, file.stem)
    if not labelled:
        raise BadInput(f"{folder} holds no recording with Audacity labels (NAME.txt) beside it.")
    return labelled


def train_on_labels(
    folder: Path, output: Path, start: str, seed: int, *, from_scratch: bool
) -> Table:
    hub.check_output(output)
    labelled = {str(item.file): item for item in read_folder(folder)}
    splits = split_groups(dict.fromkeys(labelled, "train"), seed, "labelled recordings")
    training, validation, test = (
        [item for name, item in labelled.items() if splits[name] == split]
        for split in ("train", "validation", "test")
    )
    detector = Detector.load(start)
    before = counts(test, find(detector, test))
    examples, held_out = _examples(detector, training), _examples(detector, validation)
    if from_scratch:
        torch.manual_seed(seed)
        detector.head = Head(detector.config).to(detector.encoder.device)

    def validation_loss() -> float:
        batches = (held_out[first : first + BATCH] for first in range(0, len(held_out), BATCH))
        return sum(float(loss(detector.head, batch)) * len(batch) for batch in batches)

    per_epoch = math.ceil(len(examples) / BATCH)
    epochs = max(MIN_EPOCHS, STEPS // per_epoch)
    best = Best(detector.head, validation_loss, every=epochs * per_epoch // 20)
    fit_head(detector.head, examples, epochs, 2e-3 if from_scratch else 3e-4, seed, best.check)
    best.restore()
    curves = [_curve(detector, item.file) for item in validation]
    config = detector.config
    nearest_first = sorted(THRESHOLDS, key=lambda value: abs(value - config.threshold))
    detector.config = max(
        (
            replace(config, threshold=threshold, peak_threshold=peak)
            for threshold in nearest_first
            for peak in (config.peak_threshold, 0)
        ),
        key=lambda c: metrics.f1(counts(validation, [laugh_spans(x, c) for x in curves])[0]),
    )
    rows = {"starting": before, "new": counts(test, find(detector, test))}
    names = ", ".join(item.file.name for item in test)
    figures = table(f"Unseen recordings: {names}", "detector", rows)
    detector.save(output)
    origin = model_cards.provenance(folder, start, seed, from_scratch=from_scratch)
    write_card(output, detector.config, [figures], origin)
    return figures


def judge_method(folder: Path, method: str) -> Table:
    labelled = read_folder(folder)
    requests = [Request(item.file) for item in labelled]
    finder, found = analysing.laugh_finder(method, requests), {}
    for item, request in zip(labelled, requests, strict=True):
        try:
            found[item.file] = [(laugh.start, laugh.end) for laugh in finder(request).laughs]
        except BadInput as error:
            log.warning("Skipped %s. %s", item.file.name, error)
    if not found:
        raise BadInput(f"No recording in {folder} could be used.")
    return judge([item for item in labelled if item.file in found], list(found.values()))


def find(detector: Detector, labelled: Sequence[LabelledRecording]) -> list[list[Span]]:
    return [laugh_spans(_curve(detector, item.file), detector.config) for item in labelled]


def counts(labelled: Sequence[LabelledRecording], found: Sequence[Sequence[Span]]) -> np.ndarray:
    """Time counts and event counts, summed over the recordings."""
    each = [
        [measure(spans, item.laughs) for measure in (metrics.time_counts, metrics.event_counts)]
        for item, spans in zip(labelled, found, strict=True)
    ]
    return np.sum(each, axis=0)


def judge(labelled: Sequence[LabelledRecording], found: Sequence[Sequence[Span]]) -> Table:
    rows = {
        item.file.name: counts([item], [spans]) for item, spans in zip(labelled, found, strict=True)
    }
    return table(
        "Laughter against the labels", "recording", rows | {"all": counts(labelled, found)}
    )


def table(title: str, heading: str, counted: Mapping[str, np.ndarray]) -> Table:
    rows: list[dict[str, Cell]] = [
        {
            heading: name,
            "laughs": int(events[2]),
            "precision": float(time[0] / max(1, time[1])),
            "recall": float(time[0] / max(1, time[2])),
            "time_f1": metrics.f1(time),
            "event_f1": metrics.f1(events),
        }
        for name, (time, events) in counted.items()
    ]
    note = "Time counts 10 ms frames. Event F1 matches laughs one to one at an overlap of 0.3."
    return Table(title, rows, [note])


def _curve(detector: Detector, file: Path) -> np.ndarray:
    with temporary_workspace() as workspace:
        recording = _sound(Recording(Request(file), workspace), file)
        return np.concatenate(list(detector.hear(recording)))[:, LAUGHTER]


@torch.no_grad()
def _examples(detector: Detector, labelled: Sequence[LabelledRecording]) -> list[Example]:
    """The labels say nothing of speech or applause, so there the starting detector is copied."""
    examples = []
    for item in track(labelled, "Encoding"):
        with temporary_workspace() as workspace:
            recording = _sound(Recording(Request(item.file), workspace), item.file)
            if item.laughs and item.laughs[-1][0] > recording.duration:
                raise BadInput(
                    f"The labels of {item.file.name} go on after its end; are they its own?"
                )
            for step in np.arange(0, recording.duration, STEP_SECONDS):
                piece = features(detector.encoder, cut_pieces(recording.audio, step, step + 1))
                shifted = [
                    (a - step + MARGIN_SECONDS, b - step + MARGIN_SECONDS) for a, b in item.laughs
                ]
                label = detector.head(piece.float())[0].sigmoid().cpu()
                label[:, LAUGHTER] = torch.from_numpy(
                    intervals.to_mask(shifted, RATE, PIECE_SECONDS * RATE)
                )
                examples.append((piece[0].cpu().bfloat16(), label))
    return examples


def _sound(recording: Recording, file: Path) -> Recording:
    if not recording.has_audio:
        raise BadInput(f"{file.name} has no audio track.")
    return recording
