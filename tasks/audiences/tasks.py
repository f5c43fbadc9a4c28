"""The task that finds who is alike."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..screening.screen import load_screen
from ..workspace import Workspace
from .queries import store_audiences


@task(cache_policy=NO_CACHE)
def find_audiences(workspace: Workspace, keep_sensitive: bool) -> None:
    """Store each user's topics, most similar users and community."""
    screen = load_screen(workspace.root, keep_sensitive=keep_sensitive)
    store_audiences(workspace, screen, keep_sensitive=keep_sensitive)
