"""`fieldmarks judge`."""

import argparse
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command
from .current import current_results
from .listing import counted, positive

if TYPE_CHECKING:
    import numpy as np

    from ...tasks.judging.precision import Scores

# The paper's marks of a user whose tags can be trusted.
SPLITS = [("σ", "rank_stddev", 0.6), ("H", "entropy", 5.4)]


def register(subparsers: Any) -> None:
    meaning = "Measure the tags' precision in a blind study."
    steps = subparsers.add_parser("judge", help=meaning, description=meaning).add_subparsers(
        required=True, metavar="STEP"
    )
    parser = add_command(steps, "sample", sample)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new folder for the study")
    parser.add_argument(
        "--users", type=positive, default=40, metavar="N", help="how many to draw (default: 40)"
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="another seed draws other users (default: 0)",
    )
    parser.add_argument(
        "--min-tweets",
        type=positive,
        default=1,
        metavar="N",
        help="usable tweets a user needs (default: 1)",
    )
    parser.add_argument(
        "--handles", nargs="+", default=[], metavar="HANDLE", help="draw only from these users"
    )
    parser.add_argument(
        "--tags",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="other tools' tags to pool: tables of handle, rank and tag",
    )
    parser = add_command(steps, "score", score)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the study's folder")
    parser.add_argument(
        "sheets",
        nargs="*",
        type=Path,
        metavar="SHEET",
        help="one per judge, CSV or Excel (default: FOLDER/sheet.csv)",
    )


def sample(args: argparse.Namespace) -> None:
    """Draw users, and write a blind sheet of their pooled tags."""
    from ...tasks.judging.study import SHEET, TWEETS, outside_tags, pool, reading, write_study
    from ...tasks.reports.outputs import Outputs
    from ...tasks.warehouse.results import find_users, rows

    draw = {"users": args.users, "seed": args.seed, "fewest_tweets": args.min_tweets}
    workspace = Workspace.find(args.workspace)
    with current_results(workspace, args.folder) as (db, permit):
        among = [user["user_id"] for name in args.handles for user in find_users(db, name)]
        users = rows(db, "results/judge_users", among=among, **draw)
        user_ids = [user["user_id"] for user in users]
        tags = rows(db, "results/judge_tags", user_ids=user_ids)
        tweets = rows(db, "results/judge_tweets", user_ids=user_ids)
        if not tags:
            raise UserError("No tagged English user fits. Run `fieldmarks tag`, or ask for less.")
        for path in args.tags:
            if any(tag["method"] == path.stem for tag in tags):
                raise UserError(f"There is already a method {path.stem}. Rename {path.name}.")
            tags += outside_tags(path, users)
        items = pool(users, tags, args.seed)
        write_study(args.folder, users, items)
        # The sheet and the key are needed to score people's work. The tweets must be forgettable.
        as_written = permit._replace(lists="", keep_sensitive=False)
        with Outputs.of(workspace).writing(args.folder / TWEETS, as_written) as draft:
            draft.write_text(reading(users, tweets), encoding="utf-8")
    print(f"{len(items):,} tags of {counted(len(users), 'user')} are in {args.folder / SHEET}.")
    print("Give each judge a copy of it and of tweets.txt, but not key.json. Then run")
    print(f"  fieldmarks judge score {args.folder} FILLED.csv ...")


def percent(values: "np.ndarray", sign: str = "") -> str:
    from ...tasks.judging.precision import interval

    mean, low, high = (100 * value for value in interval(values))
    return "-" if mean != mean else f"{mean:{sign}.1f} ({low:.1f} to {high:.1f})"


def print_precision(scores: "Scores") -> None:
    from ...tasks.judging.precision import DEPTHS

    header, found = [f"at {depth}" for depth in DEPTHS], scores.precision
    print("\nPrecision in percent, with 95% intervals over users")
    print(table(["method", *header], [[name, *map(percent, found[name].T)] for name in found]))
    if "interests" in found:
        gains = {name: found["interests"] - found[name] for name in found if name != "interests"}
        lines = [[name, *(percent(gain, "+") for gain in gains[name].T)] for name in gains]
        print("\nPaired differences", table(["interests minus", *header], lines), sep="\n")
    lines = []
    for label, column, mark in SPLITS:
        for relation, side in ((">", True), ("≤", False)):
            group = [i for i, u in enumerate(scores.users) if ((u[column] or 0) > mark) == side]
            cells = [percent(found[name][group, -1]) for name in found]
            lines.append([f"{label} {relation} {mark}", str(len(group)), *cells])
    print("\nPrecision at 10 by reliability", table(["", "users", *found], lines), sep="\n")


def score(args: argparse.Namespace) -> None:
    """Read filled sheets, and report precision and the judges' agreement."""
    import numpy as np

    from ...tasks.judging.precision import kappa, score_users
    from ...tasks.judging.sheets import read_sheet
    from ...tasks.judging.study import SHEET, read_key

    users, items = read_key(args.folder)
    sheets = args.sheets or [args.folder / SHEET]
    verdicts = np.array([read_sheet(sheet, items) for sheet in sheets])
    scores = score_users(users, items, verdicts)
    print(f"Users with every tag judged: {len(scores.users)} of {len(users)}")
    print_precision(scores)
    for (a, ours), (b, theirs) in combinations(zip(sheets, verdicts, strict=True), 2):
        if not np.isnan(agreement := kappa(ours, theirs)):
            print(printable(f"Cohen's kappa, {a} and {b}: {agreement:.2f}"))
