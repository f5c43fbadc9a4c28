"""`fieldmarks fetch`."""

import argparse
import re
from pathlib import Path
from typing import Any

from . import add_command, existing
from .listing import positive

# No handle ends like this, so `fetch x handles.txt` needs no option.
LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "fetch", fetch)
    parser.add_argument(
        "platform", choices=["x", "bluesky", "mastodon"], help="where the accounts are"
    )
    parser.add_argument(
        "handles", nargs="*", metavar="HANDLE", help="a handle or a link to a profile"
    )
    parser.add_argument("--file", type=Path, help="a list of handles: text, CSV or Excel")
    parser.add_argument(
        "--limit",
        type=positive,
        default=200,
        metavar="N",
        help="how many tweets back to go for each account (default: 200)",
    )
    parser.add_argument(
        "--unfollow", action="store_true", help="fetch nothing, and stop refreshing these accounts"
    )
    money = parser.add_argument_group("X charges for each tweet")
    money.add_argument(
        "--budget", type=dollars, metavar="DOLLARS", help="the most that this fetch may spend"
    )
    money.add_argument(
        "--refresh-budget",
        type=dollars,
        metavar="DOLLARS",
        help="the most that daily refreshes may spend from now on, in all",
    )


def dollars(text: str) -> float:
    if not re.fullmatch(r"\$?(?:\d+\.?\d*|\.\d+)", text):
        raise argparse.ArgumentTypeError(f"give an amount such as 25 or 2.50, not {text!r}")
    return float(text.removeprefix("$"))


def fetch(args: argparse.Namespace) -> None:
    """Fetch accounts' tweets, and follow them in the daily refresh."""
    from ..runner import run_flow

    handles, listing = args.handles, args.file
    if not listing and len(handles) == 1 and handles[0].lower().endswith(LIST_SUFFIXES):
        handles, listing = [], Path(handles[0])
    named = ("platform", "limit", "budget", "refresh_budget", "unfollow")
    run = run_flow(
        "fetch_tweets",
        args.workspace,
        handles=handles,
        handles_file=existing([listing])[0] if listing else None,
        **{name: getattr(args, name) for name in named},
    )
    if run.counts.get("tweets fetched"):
        print("\nTag them with `fieldmarks tag`.")
