"""Models and checkpoints by name: a folder, or a repository on the Hugging Face Hub."""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from funny.core.errors import FunnyError, ModelUnavailable
from funny.core.settings import settings

WEIGHTS = "model.safetensors"
CONFIG = "config.json"
FILES = ["*.json", "*.txt", "*.jinja", WEIGHTS, "model-*.safetensors"]  # never a pickle

log = logging.getLogger(__name__)


def fetch(name: str) -> Path:
    """The folder that holds `name`. A model that is whole in the cache needs no network."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        cached = Path(snapshot_download(name, allow_patterns=FILES, local_files_only=True))
        if _is_whole(cached):
            return cached
    log.info("Downloading %s", name)
    try:
        return Path(snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # The client passes on the errors of its transports.
        raise ModelUnavailable(
            f"The model {name} could not be downloaded from the Hugging Face Hub "
            f"({type(error).__name__}). Check the name, the connection and the free disk space, "
            "then try again."
        ) from error


def fetch_file(address: str, name: str, sha256: str | None = None) -> Path:
    """A download kept in the cache. It appears whole or not at all."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    folder = settings().cache_dir / "downloads"
    try:
        return Path(pooch.retrieve(address, sha256, name, folder, progressbar=True))
    except (OSError, ValueError) as error:
        raise FunnyError(
            f"{address} could not be downloaded ({type(error).__name__}). "
            "Check the connection and the free disk space, or use a local copy."
        ) from error


@cache
def checkpoint_key(name: str) -> str:
    """Changes whenever the checkpoint's answers may."""
    try:
        return digest(fetch(name) / part for part in (CONFIG, WEIGHTS))[:16]
    except OSError as error:
        raise ModelUnavailable(f"{name} has no readable {CONFIG} and {WEIGHTS}.") from error


def digest(files: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            whole.update(hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()


def _is_whole(folder: Path) -> bool:
    index = folder / f"{WEIGHTS}.index.json"
    shards = json.loads(index.read_text())["weight_map"].values() if index.exists() else [WEIGHTS]
    return all((folder / name).exists() for name in [CONFIG, *shards])
