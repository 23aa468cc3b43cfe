"""The optimiser loop that every model here trains with."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from funny.core.progress import track
from funny.files.atomic import whole_file

SAVE_EVERY = 100  # steps


def optimise(
    name: str,
    weights: Sequence[Tensor],
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    rate: float,
    seed: int,
    decay: float = 0.01,
    state: Path | None = None,
    after_step: Callable[[int], None] = lambda _: None,
) -> None:
    """AdamW, warming up and then slowing to zero. With `state`, a killed run carries on exactly."""
    optimizer = torch.optim.AdamW(weights, rate, (0.9, 0.98), weight_decay=decay, fused=True)
    first = _restore(state, weights, optimizer) if state and state.exists() else 0
    warm_up = max(1, min(100, steps // 10))
    for step in track(range(first, steps), name):
        torch.manual_seed(seed * 1_000_003 + step)
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / warm_up, 1 - step / steps)
        optimizer.zero_grad()
        loss_at(step).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        if state and ((step + 1) % SAVE_EVERY == 0 or step + 1 == steps):
            _save(state, step + 1, weights, optimizer)
        after_step(step)


class Best:
    """Keeps the weights that had the lowest validation loss, counting those it starts with."""

    def __init__(self, model: nn.Module, loss: Callable[[], float], every: int) -> None:
        self.model, self.loss, self.every = model, loss, every
        self.lowest = float("inf")
        self.check(-1)

    @torch.no_grad()
    def check(self, step: int) -> None:
        if (step + 1) % self.every == 0:
            self.model.eval()
            if (loss := self.loss()) < self.lowest:
                self.lowest = loss
                self.weights = {name: w.clone() for name, w in self.model.state_dict().items()}
            self.model.train()

    def restore(self) -> None:
        self.model.load_state_dict(self.weights)


def _save(
    file: Path, step: int, weights: Sequence[Tensor], optimizer: torch.optim.Optimizer
) -> None:
    tensors = {"step": torch.tensor(step)}
    for place, weight in enumerate(weights):
        tensors[f"{place}"] = weight.detach()
        tensors |= {f"{place}.{key}": value for key, value in optimizer.state[weight].items()}
    with whole_file(file) as draft:
        save_file(tensors, draft)


@torch.no_grad()
def _restore(file: Path, weights: Sequence[Tensor], optimizer: torch.optim.Optimizer) -> int:
    tensors = load_file(file, str(weights[0].device))
    for place, weight in enumerate(weights):
        weight.copy_(tensors[f"{place}"])
        own = (name for name in tensors if name.startswith(f"{place}."))
        optimizer.state[weight] = {name.split(".")[1]: tensors[name] for name in own}
    return int(tensors["step"])
