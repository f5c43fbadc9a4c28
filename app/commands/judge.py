"""Measure the tags' precision in a blind study."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from ...tasks.core.errors import UserError
from ...tasks.db.results import find_users, rows
from ..terminal import counted, print_table, printable
from .current import current_results
from .options import Count, Here

if TYPE_CHECKING:
    import numpy as np

    from ...tasks.judging.precision import Scores

# The paper's marks of a user whose tags can be trusted.
SPLITS = [("σ", "rank_stddev", 0.6), ("H", "entropy", 5.4)]


def sample(
    folder: Path,
    /,
    *,
    users: Count = 40,
    seed: int = 0,
    min_tweets: Count = 1,
    handles: list[str] | None = None,
    tags: list[Path] | None = None,
    workspace: Here,
) -> None:
    """Draw users, and write a blind sheet of their pooled tags.

    Args:
        folder: A new folder for the study.
        users: How many to draw.
        seed: Another seed draws other users.
        min_tweets: The usable tweets that a user needs.
        handles: Draw only from these users.
        tags: Other tools' tags to pool: tables of handle, rank and tag.
    """
    from ...tasks.core.outputs import Outputs
    from ...tasks.judging.study import SHEET, TWEETS, outside_tags, pool, reading, write_study

    draw = {"users": users, "seed": seed, "fewest_tweets": min_tweets}
    with current_results(workspace, folder) as (db, permit):
        among = [user["user_id"] for name in handles or [] for user in find_users(db, name)]
        drawn = rows(db, "judging/users", among=among, **draw)
        user_ids = [user["user_id"] for user in drawn]
        if not (pooled := rows(db, "judging/tags", user_ids=user_ids)):
            raise UserError("No tagged English user fits. Run `fieldmarks tag`, or ask for less.")
        for path in tags or []:
            if any(tag["method"] == path.stem for tag in pooled):
                raise UserError(f"There is already a method {path.stem}. Rename {path.name}.")
            pooled += outside_tags(path, drawn)
        write_study(folder, drawn, items := pool(drawn, pooled, seed))
        text = reading(drawn, rows(db, "judging/tweets", user_ids=user_ids))
        # The sheet and the key are needed to score people's work. The tweets must be forgettable.
        as_written = permit._replace(lists="", keep_sensitive=False)
        with Outputs.of(workspace).writing(folder / TWEETS, as_written) as draft:
            draft.write_text(text, encoding="utf-8")
    print(f"{len(items):,} tags of {counted(len(drawn), 'user')} are in {folder / SHEET}.")
    print("Give each judge a copy of it and of tweets.txt, but not key.json. Then run")
    print(f"  fieldmarks judge score {folder} FILLED.csv ...")


def percent(values: np.ndarray, sign: str = "") -> str:
    from ...tasks.judging.precision import interval

    mean, low, high = (100 * value for value in interval(values))
    return "-" if mean != mean else f"{mean:{sign}.1f} ({low:.1f} to {high:.1f})"


def print_precision(scores: Scores) -> None:
    from ...tasks.judging.precision import DEPTHS

    header, found = [f"at {depth}" for depth in DEPTHS], scores.precision
    print("\nPrecision in percent, with 95% intervals over users")
    print_table(["method", *header], [[name, *map(percent, found[name].T)] for name in found])
    if "interests" in found:
        gains = {name: found["interests"] - found[name] for name in found if name != "interests"}
        lines = [[name, *(percent(gain, "+") for gain in gains[name].T)] for name in gains]
        print("\nPaired differences")
        print_table(["interests minus", *header], lines)
    lines = []
    for label, column, mark in SPLITS:
        for relation, side in ((">", True), ("≤", False)):
            group = [i for i, u in enumerate(scores.users) if ((u[column] or 0) > mark) == side]
            cells = [percent(found[name][group, -1]) for name in found]
            lines.append([f"{label} {relation} {mark}", str(len(group)), *cells])
    print("\nPrecision at 10 by reliability")
    print_table(["", "users", *found], lines)


def score(folder: Path, /, *sheets: Path, workspace: Here) -> None:
    """Read filled sheets, and report precision and the judges' agreement.

    Args:
        folder: The study's folder.
        sheets: One per judge, CSV or Excel. By default, the folder's sheet.csv.
    """
    import numpy as np

    from ...tasks.judging.precision import kappa, score_users
    from ...tasks.judging.sheets import read_sheet
    from ...tasks.judging.study import SHEET, read_key

    users, items = read_key(folder)
    sheets = sheets or (folder / SHEET,)
    verdicts = np.array([read_sheet(sheet, items) for sheet in sheets])
    scores = score_users(users, items, verdicts)
    print(f"Users with every tag judged: {len(scores.users)} of {len(users)}")
    print_precision(scores)
    for (a, ours), (b, theirs) in combinations(zip(sheets, verdicts, strict=True), 2):
        if not np.isnan(agreement := kappa(ours, theirs)):
            print(printable(f"Cohen's kappa, {a} and {b}: {agreement:.2f}"))
