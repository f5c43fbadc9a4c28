"""The Python interface. It starts no Prefect, and imports heavy code only when it is called."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from ..tasks.core.errors import UserError
from ..tasks.workspace import Workspace
from .progress import progress

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

    from ..tasks.db.results import Connection

Place = str | os.PathLike[str]
# With fewer tweets than this, a call is over too soon to show progress.
LONG_WORK = 20_000
TEXTS_AT_ONCE = 100_000


def as_keywords(message: str, folder: Path) -> str:
    """A message for the command line, in this interface's words."""
    message = message.replace(str(folder / "frame"), "The frame").replace(f"{folder}/", "")
    return re.sub(r"(?<!\S)--([a-z-]+) ?", lambda x: x[1].replace("-", "_") + "=", message)


@contextmanager
def in_pythons_words(folder: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(as_keywords(str(error), folder)) from None


def existing(folder: Place) -> Workspace:
    if not (workspace := Workspace.find(Path(folder))).root.is_dir():
        raise UserError(f"There is no folder {workspace.root}.")
    return workspace


@overload
def tag(tweets: Place | Sequence[Place], /, **options: Any) -> pl.DataFrame: ...
@overload
def tag[Frame: (pl.DataFrame, pl.LazyFrame, pd.DataFrame)](
    tweets: Frame, /, **options: Any
) -> Frame: ...
def tag(
    tweets: Any,
    /,
    *,
    top: int | None = None,
    reposts: Literal["include", "exclude"] | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    keep_sensitive: bool | None = None,
    workspace: Place | None = None,
    **options: Any,
) -> Any:
    """Each user's tags: the rows of `user_tags`, in the kind of frame that came in.

    Args:
        tweets: A pandas or Polars frame, or the path of a file, folder or zip, or several paths.
            Columns are found as `fieldmarks import` finds them.
        top: Tags for each user and method; 10 by default.
        reposts: Whether reposts count, as they do by default.
        since: The first day to use.
        until: The last day to use.
        keep_sensitive: Also give tags that reveal a sensitive attribute.
        workspace: A folder whose settings.toml and word lists apply. Nothing is stored there.
        **options: Any other setting, such as `processes`, and how to read the tweets:
            `author_column`, `text_column`, `id_column`, `date_column`, `author`, `date_order`
            and `encoding`.

    Raises:
        UserError: The tweets or the options can't be used. Its message says what to do.

    >>> import polars as pl
    >>> texts = ["I love my new kayak", "Kayaking again", "A kayak is the best boat"]
    >>> tags = tag(pl.DataFrame({"author": "invented", "text": texts}))
    >>> tags.filter(method="textrank")["tag"][0]
    'kayak'
    """
    from ..tasks.core.counts import Count
    from ..tasks.core.settings import load_settings
    from ..tasks.db.migrations import passing_workspace
    from ..tasks.ingest.importing import add_files
    from ..tasks.ingest.options import ImportOptions
    from ..tasks.tagging import pipeline, queries
    from ..tasks.tagging.recipe import load_recipe
    from .frames import as_files, like

    reading = {name: options.pop(name) for name in ImportOptions.model_fields if name in options}
    options.update(top=top, reposts=reposts, since=since, until=until)
    with passing_workspace() as passing, in_pythons_words(passing.root), progress() as tell:
        home = existing(workspace) if workspace else passing
        settings = load_settings(home, keep_sensitive=keep_sensitive, **options)
        recipe = load_recipe(home.root, settings, is_kept=False)
        files = as_files(tweets, passing.root / "frame")
        read = add_files(passing, files, ImportOptions(**reading), lambda text: tell(text, 0))
        for note in read.notes:
            warnings.warn(as_keywords(note, passing.root), stacklevel=2)
        queries.refuse_empty_range(passing, settings)

        def report(done: int, total: int) -> None:
            if (count := read.counts[Count.TWEETS_ADDED]) >= LONG_WORK:
                tell(f"Tagging {count:,} tweets: {done / total:.0%}", 100 * done / total)

        pipeline.retag(passing, recipe, report)
        return like(tweets, queries.all_tags(passing))


def entities(
    texts: Iterable[str], /, *, keep_sensitive: bool = False, workspace: Place | None = None
) -> pl.DataFrame | pd.DataFrame:
    """A row for each entity: `row`, `start_char`, `end_char`, `label`, `text` and `confidence`.

    `row` is the text's position, from 0. A pandas column gives a pandas frame, and anything else
    a Polars one.

    Args:
        texts: A list or a column of texts.
        keep_sensitive: Also give entities that reveal a sensitive attribute.
        workspace: A folder whose current model and word lists apply, instead of the shipped ones.

    >>> entities(["Back in London with Taylor Swift"]).select("label", "text").rows()
    [('LOC', 'London'), ('PER', 'Taylor Swift')]
    """
    import polars as pl

    from ..tasks.ner import versions
    from ..tasks.ner.extraction import entity_parts
    from ..tasks.ner.store import load_model
    from ..tasks.screening.screen import Screen, load_screen
    from .frames import as_texts, like

    folder, screen = versions.SHIPPED_FOLDER, Screen(keep_sensitive=keep_sensitive)
    if workspace:
        home = existing(workspace)
        folder = versions.model_folder(home)
        screen = load_screen(home.root, keep_sensitive=keep_sensitive)
    tweets = as_texts(texts).to_frame().with_row_index("tweet_id").cast(pl.String)
    parts = []
    with progress() as tell:
        for share, part in entity_parts(load_model(folder), tweets):
            parts.append(part.filter(screen.showable(part["text"])))
            if len(tweets) > LONG_WORK:
                tell(f"Finding entities: {share:.0%}", 100 * share)
    found = pl.concat(parts).rename({"tweet_id": "row"})
    return like(texts, found.cast({"row": pl.Int64}))


def categories(texts: Iterable[str], /, *, workspace: Place | None = None) -> list[list[str]]:
    """For each text, its top categories, likeliest first. A text that is about none has none.

    Args:
        texts: A list or a column of English texts.
        workspace: A folder whose own categories and word lists apply too.

    >>> categories(["What a goal by Arsenal!", "good morning everyone"])
    [['sport'], []]
    """
    from ..tasks.concepts.labelling import top_categories
    from ..tasks.concepts.own_categories import read_own_categories
    from ..tasks.screening.screen import Screen, load_screen
    from ..tasks.text.slang import load_slang
    from .frames import as_texts

    screen, own, slang = Screen(), [], load_slang()
    if workspace:
        home = existing(workspace).root
        screen, slang = load_screen(home, keep_sensitive=False), load_slang(home / "slang.txt")
        own = read_own_categories(home, screen)
    column, found = as_texts(texts), []
    with progress() as tell:
        for first in range(0, len(column), TEXTS_AT_ONCE):
            found += top_categories(column.slice(first, TEXTS_AT_ONCE), slang, own, screen)
            if len(column) > TEXTS_AT_ONCE:
                tell(f"Classifying: {len(found) / len(column):.0%}", 100 * len(found) / len(column))
    return found


def open(workspace: Place | None = None) -> Connection:
    """A read-only DuckDB connection to a workspace's results. Open it again to see a later run's.

    Args:
        workspace: Its folder. By default $FIELDMARKS_WORKSPACE, else ./workspace.
    """
    from ..tasks.db.results import connect_to_results

    folder = Path(workspace) if workspace else None
    if folder and folder.name == "results.duckdb":
        folder = folder.parent
    with in_pythons_words((found := Workspace.find(folder)).scratch):
        return connect_to_results(found)
