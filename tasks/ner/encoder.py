"""The optional scorer of tags: a Hugging Face encoder, fine-tuned, beside the word features."""

import os
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..core.errors import UserError
from ..spans.spans import Ints
from .features import CONTEXT_WIDTH, Features, dense_width

PIECES_PER_WORD, WINDOW = 8, 250
FROZEN_SHARE = 1 / 3
# Where the processor lacks bfloat16, emulating it is slower than float32.
BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def load_encoder(name: str) -> tuple[Any, Any]:
    """A tokeniser and a model, by hub name or folder. Neither may bring code or pickles."""
    if name.startswith((".", "/", "~")) and not Path(name).is_dir():
        raise UserError(f"There is no folder {name}. Give an encoder's folder, or its hub name.")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import transformers
    except ImportError as error:
        raise UserError('An encoder needs the `encoder` extra: pip install ".[encoder]"') from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = transformers.AutoModel.from_pretrained(
            name,
            trust_remote_code=False,
            use_safetensors=True,
            use_kernels=False,
            dtype="float32",
            attn_implementation="eager",  # the fused kernel's backward pass is slow on a CPU
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().split("\n")[0]
        raise UserError(f"Could not load the encoder {name!r}: {cause}") from error
    if tokeniser.cls_token_id is None or tokeniser.sep_token_id is None:
        raise UserError(f"{name!r} is not a BERT-style encoder. Try FacebookAI/roberta-base.")
    return tokeniser, model


class EncoderNetwork(nn.Module):
    def __init__(self, tags: int, name: str) -> None:
        super().__init__()
        self.tokeniser, self.encoder = load_encoder(name)
        width = self.encoder.config.hidden_size + dense_width() + CONTEXT_WIDTH
        self.output = nn.Linear(width, tags)
        self.freeze_lowest_layers()

    def freeze_lowest_layers(self) -> None:
        """They know words already, and leaving them alone saves a third of the time."""
        self.encoder.embeddings.requires_grad_(False)
        layers = next(part for part in self.encoder.modules() if isinstance(part, nn.ModuleList))
        layers[: int(len(layers) * FROZEN_SHARE)].requires_grad_(False)

    def forward(self, features: Features, sentences: Ints) -> Tensor:
        rows = torch.from_numpy(features.lattice.rows(sentences))
        words = features.word_of[rows]
        pieces = self.pieces([features.words[word] for word in words.tolist()])
        states = self.encode(windows(pieces, features.lattice.sentence[rows.numpy()].tolist()))
        states = nn.functional.dropout(states, 0.15, self.training)
        return self.output(torch.cat([states, features.dense[words], features.context[rows]], 1))

    def pieces(self, words: list[str]) -> list[list[int]]:
        spaced = [f" {word}" for word in words]
        split = self.tokeniser(spaced, add_special_tokens=False, split_special_tokens=True)
        return [ids[:PIECES_PER_WORD] or [self.tokeniser.unk_token_id] for ids in split.input_ids]

    def sizes(self, features: Features) -> Ints:
        counts = np.array(
            [len(ids) for ids in self.pieces(features.words)] if features.words else []
        )
        lattice = features.lattice
        return np.bincount(lattice.sentence, counts[features.word_of.numpy()], len(lattice.lengths))

    def encode(self, groups: list[list[list[int]]]) -> Tensor:
        """A row per word: the mean of its pieces' last states."""
        first, last = self.tokeniser.cls_token_id, self.tokeniser.sep_token_id
        rows = [
            torch.tensor([first, *(p for word in group for p in word), last]) for group in groups
        ]
        ids = nn.utils.rnn.pad_sequence(rows, True, self.tokeniser.pad_token_id)
        place, sizes = torch.arange(ids.shape[1]), torch.tensor([[len(row)] for row in rows])
        with torch.autocast("cpu", torch.bfloat16, BFLOAT16):
            states = self.encoder(ids, attention_mask=(place < sizes).long()).last_hidden_state
        states = states[(place > 0) & (place < sizes - 1)].float()
        counts = torch.tensor([len(word) for group in groups for word in group])
        sums = states.new_zeros(len(counts), states.shape[1])
        return sums.index_add(0, torch.repeat_interleave(counts), states) / counts[:, None]

    def rates(self) -> list[dict[str, object]]:
        tuned = [weights for weights in self.encoder.parameters() if weights.requires_grad]
        # Narrower encoders need larger steps.
        rate = 7e-5 * 768 / self.encoder.config.hidden_size
        return [
            {"params": tuned, "lr": rate},
            {"params": list(self.output.parameters()), "lr": 1e-3},
        ]


def windows(pieces: list[list[int]], sentences: list[int]) -> list[list[list[int]]]:
    """Group words by sentence, cutting any sentence that is too long for an encoder."""
    groups: list[list[list[int]]] = []
    for _, words in groupby(zip(pieces, sentences, strict=True), key=lambda pair: pair[1]):
        room = 0
        for word, _ in words:
            if len(word) > room:
                groups.append([])
                room = WINDOW
            groups[-1].append(word)
            room -= len(word)
    return groups
