"""Storing each user's topics, neighbours and community."""

import math

from ..concepts.queries import store_aliases
from ..core.digests import code_digest, digest, sql_digest
from ..db.connection import Connection, connect, execute, frame, transaction
from ..screening.screen import Screen
from ..workspace import Workspace

TOPICS_PER_USER = 40
# Of a category, against a certain tag with as many tweets.
CATEGORY_WEIGHT = 1.0
# Ranking each user's words takes memory that DuckDB cannot spill, so it is done in parts.
USERS_PER_PART = 200_000


def state(db: Connection) -> tuple[int, bool]:
    code = code_digest("audiences.profiles", "audiences.neighbours", "audiences.communities")
    queries = sql_digest("audiences/store_topics", "audiences/numbered_topics", "audiences/store")
    recipe = digest(code, queries, TOPICS_PER_USER, CATEGORY_WEIGHT)
    fingerprint, is_current = frame(db, "audiences/state", code=recipe).row(0)
    return fingerprint, is_current


def are_current(workspace: Workspace) -> bool:
    with connect(workspace, read_only=True) as db:
        return state(db)[1]


def store_topics(db: Connection, screen: Screen) -> None:
    from .profiles import topical_words

    parts = math.ceil(frame(db, "audiences/clear").item() / USERS_PER_PART)
    words = topical_words(frame(db, "audiences/spellings")["spelling"], screen)
    values = {"words": words.sort("spelling").with_row_index("id"), "most": TOPICS_PER_USER}
    for part in range(parts):
        execute(
            db,
            "audiences/store_topics",
            part=part,
            parts=parts,
            category_weight=CATEGORY_WEIGHT,
            **values,
        )


def store_neighbours(db: Connection) -> None:
    from .communities import find_communities
    from .neighbours import nearest_neighbours
    from .profiles import build_profiles

    if (topics := frame(db, "audiences/numbered_topics")).is_empty():
        return
    profiles = build_profiles(topics)
    count, neighbours = len(profiles.meanings), nearest_neighbours(profiles)
    del topics, profiles
    communities = find_communities(neighbours, count).to_frame().with_row_index("number")
    execute(db, "audiences/store", found_neighbours=neighbours, found_communities=communities)


def store_audiences(workspace: Workspace, screen: Screen, *, keep_sensitive: bool) -> None:
    """Make them all anew, in one transaction: any user's change can move anyone's neighbours."""
    with transaction(workspace) as db:
        store_aliases(db, screen)
        store_topics(db, screen)
        store_neighbours(db)
        execute(db, "audiences/stamp", fingerprint=state(db)[0], keep_sensitive=keep_sensitive)
