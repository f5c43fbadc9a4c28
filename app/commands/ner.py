"""`fieldmarks ner …`: the entity recogniser."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ...tasks.errors import UserError
from ...tasks.ner import versions
from ...tasks.workspace import Workspace
from ..terminal import printable, table
from . import add_command, existing
from .label_options import add_encoder, add_training, optional, output
from .listing import positive

LABELLED = "a token a line, with its tag last"
MODEL_HELP = "a model's number, or `shipped` (default: the one in use)"


def register(subparsers: Any) -> None:
    group = subparsers.add_parser("ner", help="Train, score and run the entity recogniser.")
    commands = group.add_subparsers(required=True, metavar="COMMAND")

    parser = add_sources(add_command(commands, "train", train))
    add_encoder(parser)
    add_training(parser)
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="the same seed gives the same model (default: 0)",
    )
    parser.add_argument(
        "--force", action="store_true", help="use the model even if it scores worse"
    )

    parser = add_command(commands, "predict", predict)
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE.conll",
        help="a token a line, and a blank line between sentences",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE.conll", help="write the result here (default: print it)"
    )
    parser.add_argument("--model", default="", help=MODEL_HELP)

    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE.conll",
        help=f"{LABELLED} (default: the held-out labels)",
    )
    parser.add_argument("--model", default="", help=MODEL_HELP)

    add_command(commands, "extract", extract)
    add_command(commands, "models", models)
    add_command(commands, "use", use).add_argument("model", help="a number, or `shipped`")

    parser = add_sources(add_command(commands, "curve", curve))
    parser.add_argument(
        "--repeats",
        type=positive,
        default=3,
        metavar="N",
        help="models to train at each size, 2 to 20 (default: 3)",
    )
    add_training(parser)


def add_sources(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE.conll",
        help=f"{LABELLED} (default: the crowd's labels)",
    )
    parser.add_argument("--with-crowd", action="store_true", help="use the crowd's labels too")
    return parser


def train(args: argparse.Namespace) -> None:
    """Train a model on the crowd's labels, on CoNLL files, or on both."""
    from ..runner import run_flow

    data = {
        "files": existing(args.files),
        "with_crowd": args.with_crowd,
        "held_out": optional(args.test),
    }
    settings = {"encoder": args.encoder, "epochs": args.epochs, "seed": args.seed}
    run_flow("train_recogniser", args.workspace, force=args.force, **data, **settings)


def predict(args: argparse.Namespace) -> None:
    """Tag the tokens of a CoNLL file."""
    from ...tasks.ner.conll import format_like, read_conll
    from ...tasks.ner.files import write_text
    from ...tasks.ner.store import load_model

    [path], out = existing([args.file]), args.out and output(args.out)
    if out == path:
        raise UserError("--out names the input file, whose own tags would be lost. Choose another.")
    conll = read_conll(path)
    model = load_model(versions.model_folder(Workspace.find(args.workspace), args.model))
    tagged = format_like(conll, model.predict(conll.tokens))
    if out:
        write_text(out, tagged)
    else:
        print(tagged, end="")


def evaluate(args: argparse.Namespace) -> None:
    """Show precision, recall and F1 per label: on CoNLL files, else on the held-out labels."""
    folder = versions.model_folder(Workspace.find(args.workspace), args.model)
    card = versions.read_card(folder)
    scores = [score.values() for score in card["scores"]]
    if args.files:
        from ...tasks.ner import conll, promotion, store

        sentences = [x for path in existing(args.files) for x in conll.read_labelled(path)]
        scores = promotion.evaluate(store.load_model(folder), sentences)
    rows = [[f"{x:.1f}" if isinstance(x, float) else x for x in score] for score in scores]
    scored_on = ", ".join(path.name for path in args.files) or "its held-out labels"
    print(printable(f"Model {folder.name}, on {scored_on}"), file=sys.stderr)
    print(table(["label", "precision", "recall", "F1", "entities"], rows))
    if unknown := [label for label, *_ in rows[:-1] if label not in card["labels"]]:
        print(printable(f"Model {folder.name} does not know {', '.join(unknown)}."))


def extract(args: argparse.Namespace) -> None:
    """Fill the table `entities` for new tweets."""
    from ..runner import run_flow

    run_flow("extract_entities", args.workspace, ["fieldmarks.tasks.ner.store"])


def models(args: argparse.Namespace) -> None:
    """List the workspace's models."""
    workspace, rows = Workspace.find(args.workspace), []
    for name in versions.model_names(workspace):
        card = versions.read_card(versions.model_folder(workspace, name))
        mark = "in use" if name == versions.current_name(workspace) else ""
        told = card["trained_at"][:10], card["sentences"], f"{card['scores'][-1]['f1']:.1f}"
        rows.append([name, mark, *told, card["settings"]["encoder"], " ".join(card["labels"])])
    print(table(["model", "", "trained", "sentences", "held-out F1", "encoder", "labels"], rows))


def use(args: argparse.Namespace) -> None:
    """Put another model in use."""
    from ..runner import run_flow

    versions.model_folder(Workspace.find(args.workspace), args.model)
    run_flow("use_recogniser", args.workspace, model=args.model)


def curve(args: argparse.Namespace) -> None:
    """Draw the learning curve, and say whether more labels would help."""
    from ..runner import run_flow

    data = {
        "files": existing(args.files),
        "with_crowd": args.with_crowd,
        "test": optional(args.test),
    }
    run_flow(
        "study_learning_curve", args.workspace, repeats=args.repeats, epochs=args.epochs, **data
    )
