"""Load pretrained backbones, and read and write our own checkpoints in the Hub's format."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from funny.core.errors import BadInput, ModelUnavailable
from funny.runtime.downloads import CONFIG, WEIGHTS, fetch
from funny.runtime.hardware import device, encoder_dtype


@dataclass(frozen=True)
class Checkpoint:
    """One of our own, as it was stored. Each kind numbers its format versions from 1."""

    version: int
    config: dict[str, Any]
    weights: dict[str, torch.Tensor]


def backbone_config(name: str) -> Any:
    from transformers import AutoConfig

    try:
        return AutoConfig.from_pretrained(fetch(name), trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelUnavailable(f"{name} is not a model that transformers knows.") from error


def silence_transformers() -> None:
    """Its progress bars, and its reports of the layers that we leave out on purpose, are noise."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.set_tqdm_hook(lambda bar, args, kw: bar(*args, **kw | {"disable": True}))


def load_backbone(model_class: Any, name: str, **overrides: Any) -> Any:
    """A frozen transformers model on the working device."""
    folder = fetch(name)
    silence_transformers()
    try:
        options = {
            "dtype": encoder_dtype(),
            "use_safetensors": True,
            "trust_remote_code": False,
        } | overrides
        model = model_class.from_pretrained(folder, **options)
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelUnavailable(
            f"The model {name} could not be loaded. Delete {folder} and try again."
        ) from error
    return model.to(device()).eval().requires_grad_(False)


def load_checkpoint[T](
    name: str, kind: str, build: Callable[[Checkpoint], T], *, newest: int = 1
) -> T:
    """What `build` makes of a checkpoint of any format version up to `newest`."""
    folder = fetch(name)
    try:
        config = dict(json.loads((folder / CONFIG).read_text(encoding="utf-8")))
        weights = load_file(folder / WEIGHTS)
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise ModelUnavailable(f"{name} has no readable {CONFIG} and {WEIGHTS}.") from error
    version = config.pop("format_version", None)
    if config.pop("kind", None) != kind or not isinstance(version, int) or version < 1:
        raise ModelUnavailable(f"{name} is not a {kind} checkpoint.")
    if version > newest:
        raise ModelUnavailable(f"{name} is from a newer version of funny; upgrade to use it.")
    weights = {key: _as(torch.float32, value) for key, value in weights.items()}
    try:
        return build(Checkpoint(version, config, weights))
    except (TypeError, KeyError, RuntimeError) as error:
        raise ModelUnavailable(f"The weights of {name} do not fit its config.") from error


def stable_name(name: str) -> str:
    """A Hub name as it is, and a folder so that it is found from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def check_output(folder: Path) -> None:
    """Before hours of training, and so that no earlier checkpoint is lost."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} already exists and is not empty; choose another output folder.")
    folder.mkdir(parents=True, exist_ok=True)


def write_checkpoint(
    folder: Path,
    kind: str,
    config: Mapping[str, Any],
    weights: Mapping[str, torch.Tensor],
    *,
    version: int = 1,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    header = {"kind": kind, "format_version": version}
    (folder / CONFIG).write_text(json.dumps({**header, **config}, indent=2) + "\n")
    halves = {
        name: _as(torch.float16, w.detach().cpu()).contiguous() for name, w in weights.items()
    }
    (folder / WEIGHTS).write_bytes(save(halves))  # `save_file` would hide it from other users.


def _as(dtype: torch.dtype, weights: torch.Tensor) -> torch.Tensor:
    return weights.to(dtype) if weights.is_floating_point() else weights
