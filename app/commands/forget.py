"""`fieldmarks forget`."""

from ..runner import run_flow
from .options import Here, User


def forget(*users: User, tweet: list[str] | None = None, workspace: Here) -> None:
    """Remove users or tweets from the whole workspace, and keep them out of later imports.

    Args:
        tweet: Tweets' ids, or their links on X.
    """
    run_flow("forget", workspace, users=list(users), tweets=tweet or [])
