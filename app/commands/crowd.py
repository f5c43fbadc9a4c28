"""`fieldmarks crowd …`: workers' labels, their scores and their consensus."""

import argparse
from pathlib import Path
from typing import Any

from ...tasks.errors import UserError
from ...tasks.workspace import Workspace
from ..terminal import table
from . import add_command, existing
from .annotation import register_crowd

ENCODER_HELP = "a Hugging Face encoder, such as FacebookAI/roberta-base: more accurate, far slower"


def register(subparsers: Any) -> None:
    group = subparsers.add_parser("crowd", help="Import, score and aggregate crowd labels.")
    commands = group.add_subparsers(required=True, metavar="COMMAND")

    parser = add_command(commands, "import", import_labels)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--gold", action="store_true", help="the files hold known answers")
    parser.add_argument("--worker", default="", metavar="NAME", help="who gave all the answers")
    parser.add_argument("--text-column", default="", metavar="NAME", help="what was labelled")

    parser = add_command(commands, "aggregate", aggregate)
    parser.add_argument("--out", type=Path, metavar="FILE.conll", help="write the consensus here")
    parser.add_argument("--encoder", default="", metavar="NAME", help=ENCODER_HELP)
    methods, scorings = (
        ["full", "sequence", "weighted", "majority"],
        ["trust", "worker-agree", "worker-agree-tokens"],
    )
    parser.add_argument("--method", choices=methods, default="full", help="default: full")
    parser.add_argument("--scoring", choices=scorings, default="trust", help="default: trust")

    add_command(commands, "workers", workers)

    parser = add_command(commands, "study", study)
    parser.add_argument(
        "--remove", nargs="+", type=int, default=[1, 3, 10], metavar="N", help="default: 1 3 10"
    )
    add_study_options(parser)
    register_crowd(commands)


def add_study_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--test", type=Path, metavar="FILE.conll", help="known answers to score on")
    parser.add_argument("--epochs", type=int, metavar="N", help="passes over the data")


def optional(path: Path | None) -> Path | None:
    return existing([path])[0] if path else None


def output(path: Path) -> Path:
    """The path made absolute. A folder fails here, before minutes of work."""
    if (path := path.expanduser().resolve()).is_dir():
        raise UserError(f"{path} is a folder. Give --out a file name.")
    return path


def import_labels(args: argparse.Namespace) -> None:
    """Add labels from CoNLL files, tables, Label Studio exports or Mechanical Turk results."""
    from ..runner import run_flow

    options = {"gold": args.gold, "worker": args.worker, "text_column": args.text_column}
    run_flow("import_crowd", args.workspace, files=existing(args.files), **options)


def aggregate(args: argparse.Namespace) -> None:
    """Score the workers and find one answer for each item."""
    from ..runner import run_flow

    recipe = {"method": args.method, "scoring": args.scoring, "encoder": encoder_name(args.encoder)}
    run_flow("aggregate_crowd", args.workspace, out=args.out and output(args.out), **recipe)


def encoder_name(name: str) -> str:
    """A folder is made absolute, so that scheduled retraining finds it too."""
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def workers(args: argparse.Namespace) -> None:
    """List the workers, best first."""
    from ...tasks.warehouse.results import open_results, rows

    with open_results(Workspace.find(args.workspace)) as db:
        found = rows(db, "crowd/workers")
    if not found:
        raise UserError("No workers are scored yet. Run `fieldmarks crowd aggregate` first.")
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
