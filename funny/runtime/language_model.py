"""A decoder-only language model, loaded once for both the text encoder and the LLM's opinion."""

import hashlib
import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import cached_assets_path
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from funny.core.errors import ModelUnavailable
from funny.files.atomic import made_once
from funny.runtime import hub, int8
from funny.runtime.downloads import WEIGHTS, fetch
from funny.runtime.hardware import device

# These run their layers in Llama's way, and each layer attends to every earlier token.
LLAMA_LIKE = ("llama", "mistral", "qwen2", "qwen3")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LanguageModel:
    model: Any  # a transformers model with its head
    tokenizer: Any
    parameters: int


def is_llama_like(config: Any) -> bool:
    return config.model_type in LLAMA_LIKE and not getattr(config, "sliding_window", None)


@cache
def load_language_model(name: str) -> LanguageModel:
    """On a CPU, a model of Llama's kind runs in int8, mapped from a file that is made once."""
    config = hub.backbone_config(name)
    try:
        tokenizer = AutoTokenizer.from_pretrained(fetch(name))
        with torch.device("meta"):
            shell = AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    except (OSError, ValueError, TypeError) as error:
        raise ModelUnavailable(f"{name} is not a decoder-only language model.") from error
    parameters = shell.num_parameters()
    if device().type == "cpu" and is_llama_like(config) and _fits_int8(shell):
        model = _filled(shell, load_file(_converted(name)))
    else:
        model = hub.load_backbone(AutoModelForCausalLM, name)
    return LanguageModel(model, tokenizer, parameters)


def _linear_layers(model: Any) -> dict[str, torch.nn.Linear]:
    modules = model.model.layers.named_modules(prefix="model.layers")
    return {name: module for name, module in modules if isinstance(module, torch.nn.Linear)}


def _fits_int8(model: Any) -> bool:
    layers = _linear_layers(model).values()
    return all(layer.bias is None and layer.in_features % int8.BLOCK == 0 for layer in layers)


def _filled(shell: Any, weights: dict[str, torch.Tensor]) -> Any:
    for name in _linear_layers(shell):
        layer = int8.Int8Linear(weights.pop(f"{name}.weight"), weights.pop(f"{name}.scale"))
        shell.set_submodule(name, layer)
    weights.setdefault("lm_head.weight", weights["model.embed_tokens.weight"])
    shell.load_state_dict(weights, assign=True)
    shell.model.rotary_emb = type(shell.model.rotary_emb)(shell.config)  # It is in no file.
    return shell.eval().requires_grad_(False)


def _converted(name: str) -> Path:
    """It is as large as a model, so it lies beside the Hub's own files, in HF_HOME."""
    source = fetch(name).resolve()
    stamps = [(file.name, file.stat().st_mtime) for file in sorted(source.glob("*.safetensors"))]
    key = hashlib.sha256(repr([str(source), stamps]).encode()).hexdigest()[:16]

    def convert(folder: Path) -> None:
        log.info("Converting %s, once", name)
        save_file(_int8_weights(name), folder / WEIGHTS)

    return made_once(cached_assets_path("funny", "int8") / key, convert) / WEIGHTS


def _int8_weights(name: str) -> dict[str, torch.Tensor]:
    model = hub.load_backbone(AutoModelForCausalLM, name, dtype="auto")
    linear, weights = _linear_layers(model), {}
    for full_name, values in model.named_parameters():
        layer = full_name.removesuffix(".weight")
        if layer in linear:
            weights[full_name], weights[f"{layer}.scale"] = int8.quantised(values)
        else:
            weights[full_name] = values.float()
    return weights
