"""Import, score and aggregate crowd labels."""

from pathlib import Path
from typing import Literal

from ...tasks.core.errors import UserError
from ...tasks.db.results import open_results, rows
from ..runner import run_flow
from ..terminal import print_table
from .labelling_options import Encoder, Epochs, Test, encoder_name, output
from .options import Count, Here, existing, given, if_given

NO_WORKERS = (
    "No workers are scored in {} yet. Run `fieldmarks crowd import FILE`, if you haven't, "
    "then `fieldmarks crowd aggregate`."
)


def import_(
    files: list[Path],
    /,
    *,
    gold: bool = False,
    worker: str | None = None,
    text_column: str | None = None,
    workspace: Here,
) -> None:
    """Add labels from CoNLL files, tables, Label Studio exports or Mechanical Turk results.

    Args:
        files: Each one's kind is told from its content.
        gold: The files hold known answers.
        worker: Who gave the answers, if they are one worker's.
        text_column: The column that was labelled, if it is unclear.
    """
    options = given(gold=gold, worker=worker, text_column=text_column)
    run_flow("import_crowd", workspace, files=existing(files), **options)


def aggregate(
    *,
    out: Path | None = None,
    encoder: Encoder = "",
    method: Literal["full", "sequence", "weighted", "majority"] = "full",
    scoring: Literal["trust", "worker-agree", "worker-agree-tokens"] = "trust",
    workspace: Here,
) -> None:
    """Score the workers and find one answer for each item.

    Args:
        out: A CoNLL file to write the consensus to.
        method: How answers are combined. Each adds to the one after it.
        scoring: How workers are scored. worker-agree is the poster's method.
    """
    how = given(method=method, scoring=scoring, encoder=encoder_name(encoder))
    run_flow("aggregate_crowd", workspace, out=output(out), **how)


def workers(*, workspace: Here) -> None:
    """List the workers, best first."""
    found = []
    if workspace.results.exists():
        with open_results(workspace) as db:
            found = rows(db, "crowd/workers")
    if not found:
        raise UserError(NO_WORKERS.format(workspace.root))
    print_table(list(found[0]), [list(row.values()) for row in found])


def study(
    *, remove: list[Count] | None = None, test: Test = None, epochs: Epochs = None, workspace: Here
) -> None:
    """Measure what removing the best or the worst workers does to the recogniser.

    Args:
        remove: How many workers to remove from each end, in turn. By default 1 3 10.
    """
    run_flow("study_workers", workspace, **given(remove=remove, test=if_given(test), epochs=epochs))


def serve(
    *, host: str = "127.0.0.1", port: int = 4300, new_secrets: bool = False, workspace: Here
) -> None:
    """Serve the page on which workers label the stored tweets.

    Args:
        host: The address to listen on. The default is open to this machine only.
        port: The port, or 0 for any free one.
        new_secrets: Replace the owner's link and the study link.
    """
    from ..annotation import serve as page

    page.serve(workspace, host, port, new_secrets=new_secrets)


def loop(*, workspace: Here) -> None:
    """Take in the page's answers, retrain, and queue the most instructive tweets."""
    run_flow("continue_labelling", workspace)
