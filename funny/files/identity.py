"""Tell whether two files have the same content, without reading all of a large one."""

import hashlib
from pathlib import Path

BLOCKS = 64
BLOCK_BYTES = 64 * 1024


def content_key(path: Path) -> str:
    """A digest of the file's size and of evenly spaced blocks, the first and last among them.

    A file of up to 4 MB is read whole. The name and the dates play no part.
    """
    size = path.stat().st_size
    digest = hashlib.sha256(f"{size}:".encode())
    with path.open("rb") as file:
        if size <= BLOCKS * BLOCK_BYTES:
            digest.update(file.read())
        else:
            for number in range(BLOCKS):
                file.seek(number * (size - BLOCK_BYTES) // (BLOCKS - 1))
                digest.update(file.read(BLOCK_BYTES))
    return digest.hexdigest()[:32]
