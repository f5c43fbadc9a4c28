"""The options that `fieldmarks crowd` and `fieldmarks ner` have in common."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ...tasks.core.errors import UserError
from .options import Count

ENCODER = "A Hugging Face encoder, such as FacebookAI/roberta-base: more accurate, far slower."
TEST = "A CoNLL file of known answers to score on. By default a tenth of the labels is held out."
Encoder = Annotated[str, Parameter(help=ENCODER, show_default=False)]
Test = Annotated[Path | None, Parameter(alias="--held-out", help=TEST)]
Epochs = Annotated[Count | None, Parameter(help="Passes over the data, by default as suits it.")]


def encoder_name(name: str) -> str:
    """A folder is made absolute, so that scheduled retraining finds it too."""
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def output(path: Path | None) -> Path | None:
    """The path made absolute. A folder fails here, before minutes of work."""
    if path and (path := path.expanduser().resolve()).is_dir():
        raise UserError(f"{path} is a folder. Give --out a file name.")
    return path
