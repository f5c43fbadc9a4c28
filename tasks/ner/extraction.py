"""Entities of raw texts."""

from collections.abc import Sequence

from .lattice import Entity
from .recogniser import Recogniser
from .tokens import locate, to_characters, tokenise


def extract(model: Recogniser, texts: Sequence[str]) -> list[list[Entity]]:
    """For each text, spans of its characters. Thousands of texts at a time are fastest."""
    sentences = [tokenise(text) for text in texts]
    found = model.entities(sentences)
    for text, tokens, entities in zip(texts, sentences, found, strict=True):
        if entities:
            offsets = locate(text, tokens[: entities[-1].span.end])
            entities[:] = [Entity(to_characters(span, offsets), sure) for span, sure in entities]
    return found
