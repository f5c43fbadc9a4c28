"""`fieldmarks fetch`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, Token

from ...tasks.core.counts import Count
from ..runner import run_flow
from . import options
from .options import Here, if_given

# No handle ends like this, so `fetch x handles.txt` needs no option.
LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


def dollars(_: type, tokens: Sequence[Token]) -> float:
    if not re.fullmatch(r"\$?(?:\d+\.?\d*|\.\d+)", text := tokens[0].value):
        raise ValueError(f"give an amount such as 25 or 2.50, not {text!r}")
    return float(text.removeprefix("$"))


Dollars = Annotated[float | None, Parameter(converter=dollars, group="X charges for each tweet")]


def fetch(
    platform: Literal["x", "bluesky", "mastodon"],
    /,
    *handles: str,
    file: Path | None = None,
    limit: options.Count = 200,
    unfollow: bool = False,
    budget: Dollars = None,
    refresh_budget: Dollars = None,
    workspace: Here,
) -> None:
    """Fetch accounts' tweets, and follow them in the daily refresh.

    Args:
        platform: Where the accounts are.
        handles: Handles, or links to profiles.
        file: A list of handles: text, CSV or Excel.
        limit: How many tweets back to go for each account.
        unfollow: Fetch nothing, and stop refreshing these accounts.
        budget: The most dollars that this fetch may spend.
        refresh_budget: The most dollars that daily refreshes may spend from now on, in all.
    """
    if not file and len(handles) == 1 and handles[0].lower().endswith(LIST_SUFFIXES):
        file = Path(handles[0])
        handles = handles[1:]
    who = {"platform": platform, "handles": list(handles), "handles_file": if_given(file)}
    how = {"limit": limit, "budget": budget, "refresh_budget": refresh_budget, "unfollow": unfollow}
    if run_flow("fetch_tweets", workspace, (), **who, **how).counts.get(Count.TWEETS_FETCHED):
        print("\nTag them with `fieldmarks tag`.")
