"""Choosing between a GPU and the processor."""

import warnings

import torch

from ..core.errors import UserError


def has_usable_gpu() -> bool:
    """Torch calls a GPU available even if it is too old for this build, so try some arithmetic."""
    with warnings.catch_warnings(action="ignore"):
        try:
            if torch.cuda.is_available():
                ones = torch.ones(2, 2, device="cuda")
                return bool((ones @ ones).sum() == 8)
        except RuntimeError:
            pass
    return False


def choose_device(setting: str) -> str:
    if setting != "cpu" and has_usable_gpu():
        return "cuda"
    if setting == "cuda":
        raise UserError('device is "cuda", but there is no GPU that this build of torch can use.')
    return "cpu"
