"""A lost or damaged warehouse is restored, and the last copy of the results is never replaced."""

import shutil

import pytest

from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.workspace import Workspace
from tests.db.helpers import HERS, OTHERS, command, tweets

pytestmark = pytest.mark.usefixtures("prefect_server")


def lose_all_but_published(workspace):
    workspace.results.unlink()
    shutil.rmtree(workspace.private)


def cut(share):
    def damage(workspace):
        content = workspace.database.read_bytes()
        workspace.database.write_bytes(content[: int(share * len(content))])

    return damage


def overwrite_a_tweet(workspace):
    content = workspace.database.read_bytes()
    assert b"Zorblat" in content
    workspace.database.write_bytes(content.replace(b"Zorblat", b"\0" * 7))


@pytest.mark.parametrize("damage", [lose_all_but_published, cut(0), cut(0.6), overwrite_a_tweet])
def test_the_next_run_restores_it(workspace, tmp_path, published, damage):
    import_tweets([tweets(tmp_path / "a.csv", HERS)], workspace=workspace.root)
    damage(workspace)
    import_tweets([tweets(tmp_path / "b.csv", *OTHERS)], workspace=workspace.root)
    words = published(workspace, "SELECT split_part(text, ' ', 1) FROM tweets ORDER BY 1")
    assert words == [("Rockpooling",), ("Track",), ("Zorblat",)]


def test_with_no_sound_copy_nothing_is_touched(workspace, tmp_path):
    import_tweets([tweets(tmp_path / "a.csv", HERS)], workspace=workspace.root)
    cut(0.6)(workspace)
    workspace.results.chmod(0o644)
    workspace.results.write_bytes(damaged := workspace.database.read_bytes())
    with pytest.raises(UserError, match="no sound copy"):
        import_tweets([tweets(tmp_path / "b.csv", *OTHERS)], workspace=workspace.root)
    assert workspace.results.read_bytes() == workspace.database.read_bytes() == damaged


def test_a_workspace_may_have_any_name(tmp_path, published):
    workspace = Workspace(tmp_path / "who's [into] what? a=b *")
    for row in (HERS, *OTHERS):
        tag_users([tweets(tmp_path / "t.csv", row)], workspace=workspace.root)
    assert published(workspace, "SELECT count(DISTINCT handle) FROM user_tags") == [(3,)]
    assert command(workspace, "report") == 0
