"""Find faces with OpenCV's cascades, and cut them out upright."""

import threading
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

SEARCH_SIDE = 400  # pixels
SMALLEST = 0.08  # of the picture's shorter side
TILTS = (0, 20, -20)  # degrees; a cascade finds upright faces only
CROP_SIDE = 112

_per_thread = threading.local()  # A cascade keeps state while it searches.


@dataclass(frozen=True)
class Face:
    x: float  # of its centre, in pixels
    y: float
    size: float
    tilt: float


def cascade(name: str) -> cv2.CascadeClassifier:
    if not hasattr(_per_thread, name):
        file = Path(cv2.__file__).parent / "data" / f"haarcascade_{name}.xml"
        setattr(_per_thread, name, cv2.CascadeClassifier(str(file)))
    return getattr(_per_thread, name)


def find_faces(rgb: np.ndarray) -> list[Face]:
    """Largest first."""
    scale = min(1, SEARCH_SIDE / max(rgb.shape))
    size = [max(1, round(length * scale)) for length in rgb.shape[1::-1]]
    grey = cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    least = max(24, round(SMALLEST * min(size)))
    for tilt in TILTS:
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), tilt, 1)
        turned = cv2.warpAffine(grey, turn, size, borderMode=cv2.BORDER_REPLICATE)
        boxes = cascade("frontalface_alt2").detectMultiScale(
            turned, 1.15, 5 if tilt else 3, minSize=(least, least)
        )
        back, faces = cv2.invertAffineTransform(turn) / scale, []
        for left, top, side, _ in sorted(boxes, key=lambda box: -box[2]):
            x, y = back @ (left + side / 2, top + side / 2, 1)
            faces.append(Face(float(x), float(y), float(side / scale), tilt))
        if faces:
            return faces
    return []


def crop(rgb: np.ndarray, face: Face) -> np.ndarray:
    scale = CROP_SIDE / face.size
    if scale < 0.5:  # Warping alone would alias.
        rgb = cv2.GaussianBlur(rgb, (0, 0), 0.35 / scale)
    move: np.ndarray = cv2.getRotationMatrix2D((face.x, face.y), face.tilt, scale)
    move[:, 2] += CROP_SIDE * np.array([0.5, 0.45]) - (face.x, face.y)  # The chin matters more.
    return cv2.warpAffine(rgb, move, (CROP_SIDE, CROP_SIDE), borderMode=cv2.BORDER_REPLICATE)
