"""POS tagging with a Stanza model: the shipped one, or any other English one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pickle import UnpicklingError
from typing import TYPE_CHECKING

import polars as pl
import pyarrow as pa

from ..core.errors import UserError
from .coded import Coded, as_arrow
from .lists import DATA

if TYPE_CHECKING:
    from .compact_tagger import CompactTagger

SHIPPED, SHIPPED_IN_PIPELINE = "compact", "compact-pipeline"
MODEL = DATA / "tagger.pt"
SENTENCES_AT_ONCE = 2000


def pipeline_tagger(model: str, device: str) -> Callable[[Coded], Coded]:
    from .stanza_model import stanza_pipeline

    try:
        pipeline = stanza_pipeline(str(MODEL) if model == SHIPPED_IN_PIPELINE else model, device)
    except UnpicklingError as error:
        raise UserError(
            f"The tagger {model!r} is saved in a format that this torch can't load safely. "
            "docs/tagging.md, under Another tagger, says how to convert one that you trust."
        ) from error
    except Exception as error:
        raise UserError(
            f"Stanza could not load the tagger {model!r}: {str(error).splitlines()[0]} Give the "
            "path of a .pt file, or a package that `stanza.download` has fetched."
        ) from error

    def tag_words(rows: Coded) -> Coded:
        sentences = [words for words in as_lists(rows).to_list() if words]
        tags = [
            word.upos
            for first in range(0, len(sentences), SENTENCES_AT_ONCE)
            for word in pipeline(sentences[first : first + SENTENCES_AT_ONCE]).iter_words()
        ]
        return Coded.encode(pa.array(tags, pa.large_string()), rows.lengths)

    return tag_words


def as_lists(rows: Coded) -> pl.Series:
    words = as_arrow(rows.vocabulary).take(rows.ids)
    return pl.Series(pa.LargeListArray.from_arrays(rows.offsets, words))


@dataclass
class Tagger:
    model: str
    device: str

    @cached_property
    def compact(self) -> CompactTagger:
        from .compact_tagger import CompactTagger
        from .devices import choose_device

        return CompactTagger(MODEL, choose_device(self.device))

    @cached_property
    def tag_words(self) -> Callable[[Coded], Coded]:
        """A universal POS tag for each word of each row."""
        from .devices import choose_device

        if self.model == SHIPPED:
            return self.compact.tag_words
        return pipeline_tagger(self.model, choose_device(self.device))

    def tag(self, sentences: pl.Series) -> pl.Series:
        """Lists of tags for lists of words."""
        return as_lists(self.tag_words(Coded.from_lists(sentences)))


@cache
def load_tagger(model: str = SHIPPED, device: str = "cpu") -> Tagger:
    """One tagger a process. Its weights load on first use."""
    return Tagger(model, device)
