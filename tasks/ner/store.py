"""Models on disk. A model is a folder of JSON and safetensors, so loading one runs no code."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ..core.errors import UserError
from .encoder import EncoderNetwork
from .recogniser import Recogniser
from .versions import CARD, ENCODER, FORMAT, WEIGHTS, read_card


def save_model(model: Recogniser, card: dict[str, Any], folder: Path) -> None:
    """An encoder is saved whole, so that the model loads without the network."""
    folder.mkdir(parents=True, exist_ok=True)
    own = {k: v for k, v in model.state_dict().items() if not k.startswith("network.encoder.")}
    save_file({name: weights.half() for name, weights in own.items()}, folder / WEIGHTS)
    if isinstance(model.network, EncoderNetwork):
        model.network.encoder.save_pretrained(folder / ENCODER)
        model.network.tokeniser.save_pretrained(folder / ENCODER)
    card = {"format": FORMAT, "labels": model.tags.labels, **card}
    (folder / CARD).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")


def load_model(folder: Path) -> Recogniser:
    labels = read_card(folder)["labels"]
    model = Recogniser(labels, str(folder / ENCODER) if (folder / ENCODER).is_dir() else None)
    encoder = {k: v for k, v in model.state_dict().items() if k.startswith("network.encoder.")}
    try:
        model.load_state_dict(load_file(folder / WEIGHTS) | encoder)
    except (SafetensorError, RuntimeError, OSError) as error:
        raise UserError(f"The model in {folder} is damaged. Train it again.") from error
    return model
