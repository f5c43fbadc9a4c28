"""The options that `fieldmarks crowd` and `fieldmarks ner` have in common."""

import argparse
from pathlib import Path

from ...tasks.errors import UserError
from . import existing
from .listing import positive


def add_encoder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        type=encoder_name,
        default="",
        metavar="NAME",
        help="a Hugging Face encoder, such as FacebookAI/roberta-base: more accurate, far slower",
    )


def add_training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--test",
        "--held-out",
        type=Path,
        metavar="FILE.conll",
        help="known answers to score on (default: hold out a tenth of the labels)",
    )
    parser.add_argument(
        "--epochs",
        type=positive,
        metavar="N",
        help="passes over the data (default: as suits its size)",
    )


def encoder_name(name: str) -> str:
    """A folder is made absolute, so that scheduled retraining finds it too."""
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def optional(path: Path | None) -> Path | None:
    return existing([path])[0] if path else None


def output(path: Path) -> Path:
    """The path made absolute. A folder fails here, before minutes of work."""
    if (path := path.expanduser().resolve()).is_dir():
        raise UserError(f"{path} is a folder. Give --out a file name.")
    return path
