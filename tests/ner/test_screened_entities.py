"""The published entities follow the lists, without being extracted again."""

import pytest

from fieldmarks.flows import extract_entities as extraction
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.screening.queries import screen_entities, stored_screen
from tests.corpus import timelines, write_csv

TEXTS = ["🚲 Joined the Labour Party in London", "off to Paris"]
ROWS = "FROM entities ORDER BY ALL"


@pytest.fixture
def names(prefect_server, workspace, tmp_path, published):
    import_tweets([write_csv(tmp_path / "t.csv", timelines(ada=TEXTS))], workspace=workspace.root)
    return lambda: {text for (text,) in published(workspace, "SELECT text FROM entities")}


def test_entities_follow_the_lists_and_the_tags_setting(workspace, names, published):
    (workspace.root / "settings.toml").write_text("keep_sensitive = true")
    extraction.extract_entities(workspace.root)
    everything = published(workspace, ROWS)
    assert names() == {"Labour Party", "London", "Paris"}

    (workspace.root / "block.txt").write_text("paris")
    tag_users(keep_sensitive=False, workspace=workspace.root)
    assert names() == {"London"}
    assert extraction.extract_entities(workspace.root).counts["tweets read"] == 0
    assert names() == {"London"}

    (workspace.root / "block.txt").unlink()
    tag_users(workspace=workspace.root)
    assert published(workspace, ROWS) == everything
    before = workspace.database.stat().st_mtime_ns
    screen_entities(workspace, stored_screen(workspace))
    assert workspace.database.stat().st_mtime_ns == before


def test_a_withheld_entity_of_an_edited_tweet_does_not_come_back(workspace, names):
    (workspace.root / "block.txt").write_text("paris")
    extraction.extract_entities(workspace.root)
    with connect(workspace) as db:
        db.execute("UPDATE tweets SET text = 'edited since it was read' WHERE text = ?", TEXTS[1:])
    (workspace.root / "block.txt").unlink()
    screen_entities(workspace, stored_screen(workspace))
    publish(workspace)
    assert names() == {"London"}
