"""`fieldmarks tag`."""

import argparse
from datetime import date
from pathlib import Path
from typing import Any

from ...tasks.workspace import Workspace
from ..terminal import printable
from . import add_command, existing
from .import_options import add_import_options, import_options
from .listing import positive

PRELOAD = ("fieldmarks.tasks.text.compact_tagger", "fieldmarks.tasks.ranking.shard")
OVERRIDES = ("top", "reposts", "since", "until", "keep_sensitive", "tagger", "shards")


def day(text: str) -> date:
    return date.fromisoformat(text)


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "tag", tag)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a file, folder or zip")
    group = parser.add_argument_group("for this run, in place of settings.toml")
    group.add_argument("--top", type=positive, metavar="N", help="tags for each user and method")
    group.add_argument("--reposts", choices=["include", "exclude"], help="whether reposts count")
    for name, end in (("--since", "first"), ("--until", "last")):
        group.add_argument(name, type=day, metavar="YYYY-MM-DD", help=f"the {end} day to use")
    group.add_argument(
        "--keep-sensitive",
        action=argparse.BooleanOptionalAction,
        help="publish tags that name a sensitive attribute",
    )
    group.add_argument("--tagger", metavar="MODEL", help="a Stanza English POS package or .pt file")
    group.add_argument("--shards", type=positive, metavar="N", help="parts to split users into")
    add_import_options(parser)


def tag(args: argparse.Namespace) -> None:
    """Import any files, tag every user, and publish the results."""
    from ..runner import run_flow

    overrides = {name: getattr(args, name) for name in OVERRIDES}
    if args.tagger and args.tagger.endswith(".pt"):
        overrides["tagger"] = str(*existing([Path(args.tagger)]))
    files = existing(args.files)
    options = import_options(args)
    run_flow("tag_users", args.workspace, PRELOAD, files=files, options=options, **overrides)
    print_sample(Workspace.find(args.workspace))


def print_sample(workspace: Workspace) -> None:
    from ...tasks.warehouse.results import open_results, rows

    with open_results(workspace) as db:
        users = rows(db, "results/sample_tags")
    width = max((len(user["handle"]) for user in users), default=0)
    lines = [f"  {user['handle']:<{width}}  {', '.join(user['tags'])}" for user in users]
    print("", *map(printable, lines), sep="\n")
    print(f"\nResults: {workspace.results}")
    print("Read them with `fieldmarks show HANDLE`, `fieldmarks sql QUERY` or any DuckDB client.")
