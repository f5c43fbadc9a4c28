"""POS tagging with a Stanza model: the shipped one, or any other English one."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import polars as pl
import pyarrow as pa

from ..core.errors import UserError
from .coded import Coded, as_arrow

if TYPE_CHECKING:
    from .compact_tagger import CompactTagger

SHIPPED = "compact"


def stanza_pipeline(model: str) -> Any:
    """Stanza's pipeline for split words, with a downloaded package's name or a model's path.

    A model file that needs word vectors takes them from `vectors.pt` beside it.
    """
    import stanza

    options = {
        "processors": "tokenize,pos",
        "tokenize_pretokenized": True,
        "download_method": None,
        "logging_level": "ERROR",
    }
    if not model.endswith(".pt"):
        return stanza.Pipeline("en", package={"pos": model}, **options)
    if (vectors := Path(model).with_name("vectors.pt")).exists():
        options["pos_pretrain_path"] = str(vectors)
    with TemporaryDirectory() as folder:
        # Stanza insists on an index of downloads, even when it is given the file.
        Path(folder, "resources.json").write_text(json.dumps({"en": {"lang_name": "English"}}))
        return stanza.Pipeline("en", dir=folder, package=None, pos_model_path=model, **options)


def pipeline_tagger(model: str) -> Callable[[Coded], Coded]:
    try:
        pipeline = stanza_pipeline(model)
    except Exception as error:
        raise UserError(
            f"Stanza could not load the tagger {model!r}: {str(error).splitlines()[0]} Give the "
            "path of a .pt file, or a package that `stanza.download` has fetched."
        ) from error

    def tag_words(rows: Coded) -> Coded:
        sentences = [words for words in as_lists(rows).to_list() if words]
        tags = [
            word.upos
            for first in range(0, len(sentences), 2000)
            for word in pipeline(sentences[first : first + 2000]).iter_words()
        ]
        return Coded.encode(pa.array(tags, pa.large_string()), rows.lengths)

    return tag_words


def as_lists(rows: Coded) -> pl.Series:
    words = as_arrow(rows.vocabulary).take(rows.ids)
    return pl.Series(pa.LargeListArray.from_arrays(rows.offsets, words))


@dataclass
class Tagger:
    model: str

    @cached_property
    def compact(self) -> "CompactTagger":
        from .compact_tagger import CompactTagger

        return CompactTagger()

    @cached_property
    def tag_words(self) -> Callable[[Coded], Coded]:
        """A universal POS tag for each word of each row."""
        return self.compact.tag_words if self.model == SHIPPED else pipeline_tagger(self.model)

    def tag(self, sentences: pl.Series) -> pl.Series:
        """Lists of tags for lists of words."""
        return as_lists(self.tag_words(Coded.from_lists(sentences)))


@cache
def load_tagger(model: str = SHIPPED) -> Tagger:
    """One tagger a process. Its weights load on first use."""
    return Tagger(model)
