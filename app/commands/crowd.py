"""`fieldmarks crowd …`: workers' labels, their scores and their consensus."""

import argparse
from pathlib import Path
from typing import Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from ..terminal import table
from . import add_command, existing
from .annotation import register_crowd
from .label_options import add_encoder, add_training, optional, output
from .listing import positive

NO_WORKERS = (
    "No workers are scored in {} yet. Run `fieldmarks crowd import FILE`, if you haven't, "
    "then `fieldmarks crowd aggregate`."
)


def register(subparsers: Any) -> None:
    group = subparsers.add_parser("crowd", help="Import, score and aggregate crowd labels.")
    commands = group.add_subparsers(required=True, metavar="COMMAND")

    parser = add_command(commands, "import", import_labels)
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="its kind is told from its content"
    )
    parser.add_argument("--gold", action="store_true", help="the files hold known answers")
    parser.add_argument(
        "--worker",
        default="",
        metavar="NAME",
        help="who gave the answers, if they are one worker's",
    )
    parser.add_argument(
        "--text-column",
        default="",
        metavar="NAME",
        help="the column that was labelled, if it is unclear",
    )

    parser = add_command(commands, "aggregate", aggregate)
    parser.add_argument("--out", type=Path, metavar="FILE.conll", help="write the consensus here")
    add_encoder(parser)
    parser.add_argument(
        "--method",
        choices=["full", "sequence", "weighted", "majority"],
        default="full",
        help="how answers are combined; each adds to the one after it (default: full)",
    )
    parser.add_argument(
        "--scoring",
        choices=["trust", "worker-agree", "worker-agree-tokens"],
        default="trust",
        help="how workers are scored; worker-agree is the poster's method (default: trust)",
    )

    add_command(commands, "workers", workers)

    parser = add_command(commands, "study", study)
    parser.add_argument(
        "--remove",
        nargs="+",
        type=positive,
        default=[1, 3, 10],
        metavar="N",
        help="how many workers to remove from each end, in turn (default: 1 3 10)",
    )
    add_training(parser)
    register_crowd(commands)


def import_labels(args: argparse.Namespace) -> None:
    """Add labels from CoNLL files, tables, Label Studio exports or Mechanical Turk results."""
    from ..runner import run_flow

    options = {"gold": args.gold, "worker": args.worker, "text_column": args.text_column}
    run_flow("import_crowd", args.workspace, files=existing(args.files), **options)


def aggregate(args: argparse.Namespace) -> None:
    """Score the workers and find one answer for each item."""
    from ..runner import run_flow

    how = {"method": args.method, "scoring": args.scoring, "encoder": args.encoder}
    run_flow("aggregate_crowd", args.workspace, out=args.out and output(args.out), **how)


def workers(args: argparse.Namespace) -> None:
    """List the workers, best first."""
    from ...tasks.warehouse.results import open_results, rows

    workspace, found = Workspace.find(args.workspace), []
    if workspace.results.exists():
        with open_results(workspace) as db:
            found = rows(db, "crowd/workers")
    if not found:
        raise UserError(NO_WORKERS.format(workspace.root))
    print(table(list(found[0]), [list(row.values()) for row in found]))


def study(args: argparse.Namespace) -> None:
    """Measure what removing the best or the worst workers does to the recogniser."""
    from ..runner import run_flow

    run_flow(
        "study_workers",
        args.workspace,
        remove=args.remove,
        test=optional(args.test),
        epochs=args.epochs,
    )
