"""Train, score and run the entity recogniser."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ...tasks.core.errors import UserError
from ...tasks.ner import versions
from ..runner import run_flow
from ..terminal import print_table, printable
from .labelling_options import Encoder, Epochs, Test, encoder_name, output
from .options import Count, Here, existing, given, if_given

LABELLED = "CoNLL files: a token a line, with its tag last. By default, the {} labels."
Labelled = Annotated[Path, Parameter(help=LABELLED.format("crowd's"))]
WithCrowd = Annotated[bool, Parameter(help="Use the crowd's labels too.")]
MODEL = "A model's number, or `shipped`. By default, the one in use."
Model = Annotated[str, Parameter(help=MODEL, show_default=False)]


def train(
    *files: Labelled,
    with_crowd: WithCrowd = False,
    encoder: Encoder = "",
    test: Test = None,
    epochs: Epochs = None,
    seed: int = 0,
    force: bool = False,
    workspace: Here,
) -> None:
    """Train a model on the crowd's labels, on CoNLL files, or on both.

    Args:
        seed: The same seed gives the same model.
        force: Use the model even if it scores worse.
    """
    data = given(files=existing(files), with_crowd=with_crowd, held_out=if_given(test))
    settings = given(encoder=encoder_name(encoder), epochs=epochs, seed=seed, force=force)
    run_flow("train_recogniser", workspace, **data, **settings)


def predict(file: Path, /, *, out: Path | None = None, model: Model = "", workspace: Here) -> None:
    """Tag the tokens of a CoNLL file.

    Args:
        file: A token a line, and a blank line between sentences.
        out: Write the result here, instead of printing it.
    """
    from ...tasks.ner.store import load_model
    from ...tasks.spans.conll import format_like, read_conll
    from ...tasks.spans.files import write_text

    [path], out = existing([file]), output(out)
    if out == path:
        raise UserError("--out names the input file, whose own tags would be lost. Choose another.")
    conll = read_conll(path)
    recogniser = load_model(versions.model_folder(workspace, model))
    tagged = format_like(conll, recogniser.predict(conll.tokens))
    if out:
        write_text(out, tagged)
    else:
        print(tagged, end="")


def evaluate(
    *files: Annotated[Path, Parameter(help=LABELLED.format("held-out"))],
    model: Model = "",
    workspace: Here,
) -> None:
    """Show precision, recall and F1 per label: on CoNLL files, else on the held-out labels."""
    folder = versions.model_folder(workspace, model)
    card = versions.read_card(folder)
    scores = [score.values() for score in card["scores"]]
    if files:
        from ...tasks.ner import promotion, store
        from ...tasks.spans import conll

        sentences = [x for path in existing(files) for x in conll.read_labelled(path)]
        scores = promotion.evaluate(store.load_model(folder), sentences)
    rows = [[f"{x:.1f}" if isinstance(x, float) else x for x in score] for score in scores]
    scored_on = ", ".join(path.name for path in files) or "its held-out labels"
    print(printable(f"Model {folder.name}, on {scored_on}"), file=sys.stderr)
    print_table(["label", "precision", "recall", "F1", "entities"], rows)
    if unknown := [label for label, *_ in rows[:-1] if label not in card["labels"]]:
        print(printable(f"Model {folder.name} does not know {', '.join(unknown)}."))


def extract(*, workspace: Here) -> None:
    """Fill the table `entities` for new tweets."""
    run_flow("extract_entities", workspace, ["fieldmarks.tasks.ner.store"])


def models(*, workspace: Here) -> None:
    """List the workspace's models."""
    rows = []
    for name in versions.model_names(workspace):
        card = versions.read_card(versions.model_folder(workspace, name))
        mark = "in use" if name == versions.current_name(workspace) else ""
        told = card["trained_at"][:10], card["sentences"], f"{card['scores'][-1]['f1']:.1f}"
        rows.append([name, mark, *told, card["settings"]["encoder"], " ".join(card["labels"])])
    print_table(["model", "", "trained", "sentences", "held-out F1", "encoder", "labels"], rows)


def use(model: str, /, *, workspace: Here) -> None:
    """Put another model in use.

    Args:
        model: A number, or `shipped`.
    """
    versions.model_folder(workspace, model)
    run_flow("use_recogniser", workspace, model=model)


def curve(
    *files: Labelled,
    with_crowd: WithCrowd = False,
    repeats: Count = 3,
    test: Test = None,
    epochs: Epochs = None,
    workspace: Here,
) -> None:
    """Draw the learning curve, and say whether more labels would help.

    Args:
        repeats: Models to train at each size, 2 to 20.
    """
    data = given(files=existing(files), with_crowd=with_crowd, test=if_given(test))
    run_flow("study_learning_curve", workspace, repeats=repeats, epochs=epochs, **data)
