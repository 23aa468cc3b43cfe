"""A linear layer in 8-bit integers: half the memory of bfloat16, and twice its speed on a CPU.

A language model's activations have a few huge values, which would use up all 256 levels. So inputs
and weights are both turned by one Hadamard rotation, which spreads those values out and leaves
their product as it was. Each token has its own scale, so no token's result depends on another's.
"""

import platform
from functools import cache, cached_property

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from funny.runtime.hardware import has_avx512

BLOCK = 64  # values that are rotated together
_ROTATION = torch.tensor(hadamard(BLOCK) / BLOCK**0.5, dtype=torch.float32)


def quantised(rows: Tensor, levels: int = 127) -> tuple[Tensor, Tensor]:
    """The rotated rows as integers from -levels to levels, and each row's scale."""
    rotated = (rows.float().reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    scale = largest.clamp_(min=1e-12) / levels
    return rotated.div_(scale).round_().to(torch.int8), scale


@cache
def kernel() -> str:
    """The fastest way to multiply on this processor. PyTorch's own needs AVX-512 VNNI."""
    if platform.machine() not in ("x86_64", "AMD64") or not torch.backends.mkldnn.is_available():
        return "float"
    return "vnni" if has_avx512("vnni") else "onednn"


def is_fast() -> bool:
    return kernel() != "float"


class Int8Linear(nn.Module):
    """Takes and gives float32. `weight` and `scale` are what `quantised` gives for the weights."""

    def __init__(self, weight: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.weight, self.scale = weight, scale[:, 0]

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if kernel() == "onednn":
            outputs = self._with_onednn(rows)
        else:
            integers, scale = quantised(rows)
            if kernel() == "vnni":
                products = torch._int_mm(integers, self.weight.T).float()
            else:
                products = integers.float() @ self.weight.float().T
            outputs = products.mul_(scale).mul_(self.scale)
        return outputs.unflatten(0, inputs.shape[:-1])

    def _with_onednn(self, rows: Tensor) -> Tensor:
        """Inputs keep to seven bits, since AVX2 adds pairs of products in only sixteen."""
        integers, scale = quantised(rows, levels=63)
        unsigned, zeros = integers.add_(64).view(torch.uint8), torch.zeros(1, dtype=torch.long)
        products = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, 64),
            *(self._packed, self.scale, zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        return products.mul_(scale)

    @cached_property
    def _packed(self) -> Tensor:
        return torch.ops.onednn.qlinear_prepack(self.weight, None)
