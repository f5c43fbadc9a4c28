"""The tasks that run the recogniser over the stored tweets."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl
from prefect import task
from prefect.cache_policies import NO_CACHE

from .ner.files import describe
from .ner.versions import ENCODER, WEIGHTS, model_folder
from .settings import Settings
from .shard_files import ENTITIES, read_tweets, shard_count, write_whole
from .warehouse import ner as warehouse
from .workspace import Workspace

# An encoder is a hundred times slower.
TWEETS_PER_SHARD, TWEETS_PER_ENCODER_SHARD = 50_000, 2_000
TWEETS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Extraction:
    model: Path
    digest: str
    tweets: int
    shards: list[Path]


@task(cache_policy=NO_CACHE)
def plan_extraction(
    workspace: Workspace, name: str, settings: Settings, processes: int
) -> Extraction:
    """Drop out-of-date entities, and split the tweets that the model has yet to read."""
    model = model_folder(workspace, name)
    digest = f"{name}:{describe(model / WEIGHTS)['sha256'][:16]}"
    if not (tweets := warehouse.drop_outdated(workspace, digest)):
        return Extraction(model, digest, 0, [])
    size = TWEETS_PER_ENCODER_SHARD if (model / ENCODER).is_dir() else TWEETS_PER_SHARD
    count = settings.shards or shard_count(tweets, size, processes)
    return Extraction(model, digest, tweets, warehouse.export_unread(workspace, count))


@task(cache_policy=NO_CACHE)
def extract_shard(shard: Path, model: Path) -> int:
    """Find the entities of a shard's tweets. Gives how many there are."""
    from .ner.extraction import entity_rows
    from .ner.store import load_model

    recogniser, tweets = load_model(model), read_tweets(shard).sort("user_id", "tweet_id")
    found = pl.concat(entity_rows(recogniser, rows) for rows in tweets.iter_slices(TWEETS_AT_ONCE))
    write_whole(found, shard / ENTITIES)
    return len(found)
