"""Train the smile detector on GENKI-4K, and test it beside OpenCV's smile cascade."""

import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression

from funny.amusement import faces
from funny.amusement.smile import SmileDetector
from funny.core.figures import Cell, Table
from funny.core.progress import track
from funny.files.archives import members
from funny.runtime import hub
from funny.training import metrics, model_cards
from funny.training.splits import three_one_one

ENCODER, LAYERS = "facebook/dinov2-small", (6, 10)
STRENGTHS = (0.001, 0.003, 0.01)  # the inverse of the regularisation
NEIGHBOURS = (1, 2, 3, 5, 8, 12, 20, 30)  # the cascade's own threshold
BATCH = 32

LabelledFaces = list[tuple[np.ndarray, bool]]


def rebuild(data: Path, output: Path) -> list[Table]:
    hub.check_output(output)
    splits: dict[str, LabelledFaces] = defaultdict(list)
    pictures = list(members(data / "faces" / "genki.tar", lambda file: file.suffix == ".jpg"))
    for file, content in track(pictures, "Finding faces"):
        rgb = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
        for face in faces.find_faces(rgb)[:1]:
            splits[three_one_one(file.name)].append(
                (faces.crop(rgb, face), file.parent.name == "smile")
            )
    detector = SmileDetector(ENCODER, LAYERS)
    _fit(detector, splits["train"], splits["validation"])
    detector.save(output)
    detector = SmileDetector.load(str(output))

    crops, labels = zip(*splits["test"], strict=True)
    tuned = max(NEIGHBOURS, key=lambda n: sum(_cascade(f, n) == y for f, y in splits["validation"]))
    answers = {
        "always smiling": [True] * len(crops),
        "OpenCV's smile cascade": [_cascade(face, tuned) for face in crops],
        "this detector": [chance > 0.5 for chance in detector(crops)],
    }
    each = list(map(str, range(len(crops))))
    rows: list[dict[str, Cell]] = [
        {
            "detector": name,
            "accuracy": float(np.mean(right := np.equal(said, labels))),
            "interval": metrics.mean_interval(right, each),
        }
        for name, said in answers.items()
    ]
    total = sum(three_one_one(file.name) == "test" for file, _ in pictures)
    note = (
        f"A face was found in {len(crops)} of {total} unseen photographs "
        f"({len(crops) / total:.1%}); accuracy counts those. The cascade's threshold was tuned on "
        "the validation photographs."
    )
    tables = [Table("Smiles in GENKI-4K", rows, [note])]
    model_cards.write_smile(output, ENCODER, tables)
    return tables


def _fit(detector: SmileDetector, training: LabelledFaces, validation: LabelledFaces) -> None:
    def encoded(examples: Sequence[tuple[np.ndarray, bool]]) -> tuple[np.ndarray, Sequence[bool]]:
        crops, labels = zip(*examples, strict=True)
        batches = track(range(0, len(crops), BATCH), "Encoding faces")
        return torch.cat([detector.features(crops[n : n + BATCH]) for n in batches]).numpy(), labels

    inputs, labels = encoded([*training, *((face[:, ::-1], y) for face, y in training)])
    held_out, truth = encoded(validation)
    mean, spread = inputs.mean(0), inputs.std(0) + 0.02
    fitted = (
        LogisticRegression(C=strength, max_iter=500).fit((inputs - mean) / spread, labels)
        for strength in STRENGTHS
    )
    best = max(fitted, key=lambda model: model.score((held_out - mean) / spread, truth))
    weights = best.coef_ / spread
    state = {"weight": weights, "bias": best.intercept_ - weights @ mean}
    detector.head.load_state_dict({name: torch.tensor(value) for name, value in state.items()})


def _cascade(face: np.ndarray, neighbours: int) -> bool:
    mouth = cv2.cvtColor(face[len(face) // 2 :], cv2.COLOR_RGB2GRAY)
    return (
        len(faces.cascade("smile").detectMultiScale(mouth, 1.1, neighbours, minSize=(40, 20))) > 0
    )
