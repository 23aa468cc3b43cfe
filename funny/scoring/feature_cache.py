"""Encoder outputs on disk, keyed by content and encoder, so that nothing is encoded twice."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from funny.scoring import windows

Encode = Callable[[Sequence[int]], Iterable[np.ndarray]]  # for the inputs at these places


class FeatureCache:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder nothing is kept, but the outputs are rounded as stored ones are."""
        self.folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def get(self, encoder: str, contents: Sequence[bytes], encode: Encode) -> list[np.ndarray]:
        from funny.runtime.hardware import in_batches  # PyTorch loads while the file is decoded.

        prefix = f"{encoder}\0{windows.VERSION}\0".encode()
        keys = [hashlib.sha256(prefix + content).hexdigest() for content in contents]
        places = {key: place for place, key in enumerate(keys)}
        outputs = {key: kept for key in places if (kept := self._load(key)) is not None}
        missing = [place for key, place in places.items() if key not in outputs]
        for place, output in zip(missing, in_batches(missing, encode), strict=True):
            outputs[keys[place]] = output.astype(np.float16)
            self._save(keys[place], outputs[keys[place]])
        return [outputs[key].astype(np.float32) for key in keys]

    def _load(self, key: str) -> np.ndarray | None:
        file = self.folder / f"{key}.npy" if self.folder else None
        return np.load(file) if file and file.exists() else None

    def _save(self, key: str, output: np.ndarray) -> None:
        if self.folder:
            scratch = self.folder / f"{uuid.uuid4().hex}.npy"
            np.save(scratch, output)
            scratch.replace(self.folder / f"{key}.npy")
