"""Stanza saves in a format that torch no longer loads safely."""

from pathlib import Path

import torch


def resave(path: Path) -> None:
    """Only for a file that we wrote: loading it runs whatever it holds."""
    torch.save(torch.load(path, weights_only=False), path)
