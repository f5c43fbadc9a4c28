"""Linear layers on 8-bit integers.

Their products are several times faster than float ones, and exact: the other rows of a batch, and
the order of a sum, cannot change a word's result.
"""

import torch
from torch import Tensor

STEPS = 127
# The one private call into torch: no public one multiplies 8-bit integers into wider ones.
INTEGER_PRODUCT = getattr(torch, "_int_mm", None)
# Without these instructions, it is a slow loop.
HAS_INTEGER_UNITS = bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as whole numbers up to STEPS, and the size of its step."""
    step = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(STEPS)
    return (rows / step).round_().to(torch.int8), step


def product(left: Tensor, right: Tensor) -> Tensor:
    """Both ways give the same whole numbers, which a float holds exactly at these widths."""
    if INTEGER_PRODUCT and HAS_INTEGER_UNITS and left.is_cpu:
        return INTEGER_PRODUCT(left, right).float()
    return left.float() @ right.float()


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        whole, step = quantise(weight)
        self.whole, self.step, self.bias = whole.T.contiguous(), step.flatten(), bias
        self.state_step = self.step / STEPS

    def __call__(self, whole: Tensor, step: Tensor) -> Tensor:
        """The outputs for quantised rows."""
        outputs = product(whole, self.whole).mul_(step).mul_(self.step)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def add_to(self, totals: Tensor, states: Tensor) -> Tensor:
        """Add the product with `states`, which count steps of 1 / STEPS, and no bias."""
        return totals.addcmul_(product(states, self.whole), self.state_step)
