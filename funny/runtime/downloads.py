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
HUB_TIMEOUT_SECONDS = 5  # for asking whether there is a newer revision

# The commit of each model that we use or suggest. Our checkpoints were trained on these weights.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "facebook/detr-resnet-50": "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "openai/whisper-medium": "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
}

log = logging.getLogger(__name__)

# A process keeps to the revision that it first used, so that its weights and its keys agree.
_in_use: dict[str, str] = {}


def fetch(name: str) -> Path:
    """The folder that holds `name`. A model that is whole in the cache needs no network.

    A repository that is not in `REVISIONS` is brought up to date once in each process.
    """
    if Path(name).is_dir():
        return Path(name)
    try:
        if revision := _revision(name):
            return _on_disk(name, revision) or _download(name, revision)
        folder = _newest(name)
    except Exception as error:  # The client passes on the errors of its transports.
        raise ModelUnavailable(
            f"The model {name} could not be downloaded from the Hugging Face Hub "
            f"({type(error).__name__}). Check the name, the connection and the free disk space, "
            "then try again."
        ) from error
    return folder.with_name(_in_use.setdefault(name, folder.name))


def is_cached(name: str) -> bool:
    """Whether `name` is whole on this machine. The Hub is not asked."""
    if Path(name).is_dir():
        return _is_whole(Path(name))
    return _on_disk(name, _revision(name)) is not None


def fetch_file(address: str, name: str, sha256: str | None = None) -> Path:
    """A download kept in the cache. It appears whole or not at all."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    folder = settings().cache_dir / "downloads"
    try:
        return Path(pooch.retrieve(address, sha256, name, folder, progressbar=True))
    except OSError as error:
        raise FunnyError(
            f"{address} could not be downloaded ({type(error).__name__}). "
            "Check the connection and the free disk space, or use a local copy."
        ) from error
    except ValueError as error:
        raise FunnyError(
            f"{address} is not the file that was expected, so it was discarded. Use a local copy."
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


def _revision(name: str) -> str | None:
    return REVISIONS.get(name) or _in_use.get(name)


def _newest(name: str) -> Path:
    """The Hub's newest revision, or the one in the cache if that cannot be had."""
    from huggingface_hub import model_info, snapshot_download

    cached = _on_disk(name, None)
    try:
        newest = model_info(name, timeout=HUB_TIMEOUT_SECONDS).sha
        if cached and cached.name == newest:
            return cached
        # Asking by commit first keeps `main` on the older copy until the newer one is whole.
        _download(name, newest)
        return Path(snapshot_download(name, allow_patterns=FILES))
    except Exception as error:
        if not cached:
            raise
        log.info("Using the cached %s, as it could not be updated (%s)", name, type(error).__name__)
        return cached


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    log.info("Downloading %s", name)
    return Path(snapshot_download(name, revision=revision, allow_patterns=FILES))


def _on_disk(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        folder = Path(
            snapshot_download(name, revision=revision, allow_patterns=FILES, local_files_only=True)
        )
        if _is_whole(folder):
            return folder
    return None


def _is_whole(folder: Path) -> bool:
    index = folder / f"{WEIGHTS}.index.json"
    shards = json.loads(index.read_text())["weight_map"].values() if index.exists() else [WEIGHTS]
    return all((folder / name).exists() for name in [CONFIG, *shards])
