"""Loading models through Stanza. All that rests on its internals is here.

pyproject.toml bounds its version, and tests/text/test_tagger.py checks what this assumes.
"""

import json
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

with warnings.catch_warnings():
    # In Jupyter, Stanza's tqdm asks for ipywidgets, for bars that are never shown.
    warnings.filterwarnings("ignore", "IProgress not found")
    import stanza
    from stanza.models.common.pretrain import Pretrain
    from stanza.models.common.vocab import UNK_ID
    from stanza.models.pos.trainer import Trainer

__all__ = ["UNK_ID", "PosModel", "stanza_pipeline"]


class PosModel(Trainer):
    """Stanza's `model` and `vocab`, and its `pretrain`, without the optimiser of its trainer."""

    def __init__(self, path: Path, device: torch.device) -> None:
        self.pretrain = Pretrain(str(path.with_name("vectors.pt")))
        # Stanza draws weights before it loads them, which would shift a seeded training.
        with torch.random.fork_rng(devices=[]):
            self.load(str(path), self.pretrain)
        self.model.to(device)


def stanza_pipeline(model: str, device: str = "cpu") -> stanza.Pipeline:
    """Stanza's pipeline for split words, with a downloaded package's name or a model's path.

    A model file that needs word vectors takes them from `vectors.pt` beside it.
    """
    options = {
        "processors": "tokenize,pos",
        "tokenize_pretokenized": True,
        "download_method": None,
        "logging_level": "ERROR",
        "device": device,
    }
    if not model.endswith(".pt"):
        return stanza.Pipeline("en", package={"pos": model}, **options)
    if (vectors := Path(model).with_name("vectors.pt")).exists():
        options["pos_pretrain_path"] = str(vectors)
    with TemporaryDirectory() as folder:
        # Stanza insists on an index of downloads, even when it is given the file.
        Path(folder, "resources.json").write_text(json.dumps({"en": {"lang_name": "English"}}))
        return stanza.Pipeline("en", dir=folder, package=None, pos_model_path=model, **options)
