"""Entities of raw texts."""

from collections.abc import Iterator, Sequence

import polars as pl

from ..spans.lattice import Entity
from ..spans.tokens import locate, to_characters, tokenise
from .recogniser import Recogniser

TWEETS_AT_ONCE = 20_000
ROW = {
    "tweet_id": str,
    "start_char": int,
    "end_char": int,
    "label": str,
    "text": str,
    "confidence": float,
}


def extract(model: Recogniser, texts: Sequence[str]) -> list[list[Entity]]:
    """For each text, spans of its characters. Thousands of texts at a time are fastest."""
    sentences = [tokenise(text) for text in texts]
    found = model.entities(sentences)
    for text, tokens, entities in zip(texts, sentences, found, strict=True):
        if entities:
            offsets = locate(text, tokens[: entities[-1].span.end])
            entities[:] = [Entity(to_characters(span, offsets), sure) for span, sure in entities]
    return found


def entity_rows(model: Recogniser, tweets: pl.DataFrame) -> pl.DataFrame:
    """The rows of the table `entities`, for tweets with a `tweet_id` and a `text`."""
    texts = tweets["text"].to_list()
    per_tweet = zip(tweets["tweet_id"], texts, extract(model, texts), strict=True)
    rows = [
        (tweet_id, *span, text[span.start : span.end], confidence)
        for tweet_id, text, found in per_tweet
        for span, confidence in found
    ]
    return pl.DataFrame(rows, schema=ROW, orient="row")


def entity_parts(model: Recogniser, tweets: pl.DataFrame) -> Iterator[tuple[float, pl.DataFrame]]:
    """The same in at least one part, each with the share of the tweets read so far."""
    yield 0, pl.DataFrame(schema=ROW)
    for first in range(0, len(tweets), TWEETS_AT_ONCE):
        part = tweets.slice(first, TWEETS_AT_ONCE)
        yield (first + len(part)) / len(tweets), entity_rows(model, part)
