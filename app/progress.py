"""Showing how long work is going, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Tell = Callable[[str, float | None], None]


@contextmanager
def progress() -> Iterator[Tell]:
    """Gives tell(message, percent): a bar in a terminal, and lines in a notebook or a log.

    A message with no percentage stays on the screen.
    """
    if not sys.stderr.isatty():
        yield lambda message, _: print(message, file=sys.stderr, flush=True)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        work = bar.add_task("", total=100, visible=False)

        def tell(message: str, percent: float | None) -> None:
            if percent is None:
                console.print(message)
            else:
                bar.update(work, description=message, completed=percent, visible=True)

        yield tell
