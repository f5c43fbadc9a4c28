"""Steps that the crowd's and the recogniser's flows share. Torch is imported only when needed."""

import base64
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from prefect.artifacts import create_image_artifact, create_markdown_artifact
from prefect.utilities.annotations import quote
from pydantic import Field

from ..tasks.crowd.consensus import Consensus
from ..tasks.crowd.records import Crowd, Recipe
from ..tasks.crowdsourcing import find_consensus
from ..tasks.errors import UserError
from ..tasks.ner import versions
from ..tasks.ner.corpus import Material, gather
from ..tasks.ner.files import describe
from ..tasks.warehouse.crowd import load_consensus, load_crowd
from ._run import Run, as_text

ConllFiles = Annotated[
    list[Path], Field(description="Labelled CoNLL files. Leave empty to use the crowd's labels.")
]
WithCrowd = Annotated[bool, Field(description="Use the crowd's labels as well as the files.")]
TestFile = Annotated[
    Path | None,
    Field(description="A labelled CoNLL file to score on. Leave empty to hold out some labels."),
]
Encoder = Annotated[
    str, Field(description="A Hugging Face encoder's name or folder. More accurate, far slower.")
]
Epochs = Annotated[
    int | None,
    Field(description="Passes over the data. Leave empty to suit its size.", ge=1, le=1000),
]


def as_flow(report: Callable[..., None]) -> Callable[..., None]:
    """For a task to report through: the command line shows the flow's lines, not a task's."""
    return partial(copy_context().run, report)


def stage(run: Run, start: float, end: float, doing: str) -> Callable[[float], None]:
    """Report a step's progress as a part of the run's."""
    run.progress(start, doing)
    progress = as_flow(run.progress)
    return lambda share: progress(start + share * (end - start), f"{doing}: {share:.0%}")


def required_crowd(run: Run) -> Crowd:
    crowd = load_crowd(run.workspace)
    if not (crowd.answers or crowd.gold):
        raise UserError("There are no crowd labels yet. Run `fieldmarks crowd import FILE` first.")
    return crowd


def update_consensus(run: Run, crowd: Crowd, recipe: Recipe, until: float) -> Consensus:
    progress = stage(run, 5, until, "Finding the consensus")
    # Quoted, or Prefect would search every token for futures.
    consensus, workers, entities = find_consensus(run.workspace, quote(crowd), recipe, progress)  # type: ignore[call-overload]
    run.settings["consensus"] = recipe._asdict()
    run.counts |= {
        "items": len(crowd.tokens),
        "items without a usable answer": int((consensus.weights == 0).sum()),
        "answers": len(crowd.answers),
        "workers": len(workers),
        "workers flagged as spam": sum(worker.is_spam for worker in workers),
        "consensus entities": entities,
    }
    return consensus


def current_consensus(run: Run, crowd: Crowd) -> Consensus:
    """The stored consensus, made again in the same way if the labels have changed."""
    consensus, recipe = load_consensus(run.workspace, crowd)
    run.settings["consensus"] = recipe._asdict()
    return consensus or update_consensus(run, crowd, recipe, until=40)


def read_material(run: Run, files: list[Path], crowd: Crowd | None, test: Path | None) -> Material:
    material = gather(files, current_consensus(run, crowd).corpus() if crowd else None, test)
    if crowd:
        made = {"answers": len(crowd.answers), **run.settings["consensus"]}
        material.sources.append({"crowd": crowd.fingerprint(), **made})
    if test:
        material.sources.append({"held_out": describe(test)})
    run.inputs += material.sources
    run.counts["sentences to train on"] = len(material.corpus.examples)
    run.counts["sentences held out"] = len(material.held_out)
    return material


def require_test_entities(material: Material) -> None:
    if not any(sentence.spans for sentence in material.held_out):
        raise UserError(
            "Too few labels: no held-out sentence has an entity. Add more, or give a test file."
        )


def train_and_judge(run: Run, material: Material, settings: dict[str, Any], force: bool) -> None:
    """Store a new model, and put it in use unless it scores worse than the current one."""
    from ..tasks.recognising import compare_with_current, train_version

    current = versions.current_name(run.workspace)
    if not force:
        # A current model that can't be compared with should fail before the training, not after.
        versions.read_card(versions.model_folder(run.workspace))
    name, card = train_version(
        run.workspace, quote(material), settings, stage(run, 40, 90, "Training")
    )  # type: ignore[call-overload]
    run.settings |= settings
    run.versions["recogniser"] = name
    run.counts["held-out F1"] = round(card["scores"][-1]["f1"], 1)
    show_table("recogniser-scores", card["scores"])
    comparison = None if force else compare_with_current(run.workspace, name, quote(material))  # type: ignore[call-overload]
    if comparison:
        run.notes.append(
            f"On {comparison.sentences:,} held-out sentences, model {name} scores "
            f"{comparison.new:.1f} and model {current} scores {comparison.current:.1f}."
        )
    if comparison and comparison.new < comparison.current:
        run.notes.append(
            f"Model {current} stays in use. To switch anyway: fieldmarks ner use {name}"
        )
    else:
        versions.make_current(run.workspace, name)
        run.notes.append(f"Model {name} is now in use.")


def show_table(key: str, rows: Sequence[dict[str, Any]]) -> None:
    def cell(value: Any) -> str:
        listed = ", ".join(value) if isinstance(value, list) else "" if value is None else value
        return (
            f"{value:.2f}" if isinstance(value, float) else as_text(" ".join(str(listed).split()))
        )

    lines = [map(cell, rows[0]), ["---"] * len(rows[0]), *(map(cell, row.values()) for row in rows)]
    create_markdown_artifact("\n".join(f"| {' | '.join(line)} |" for line in lines), key=key)


def show_study(run: Run, key: str, rows: Sequence[Any], png: bytes) -> None:
    """The study's table and plot as artifacts, and the plot as a file."""
    show_table(f"{key}-table", [row._asdict() for row in rows])
    create_image_artifact(
        f"data:image/png;base64,{base64.b64encode(png).decode()}", key=f"{key}-plot"
    )
    run.workspace.reports.mkdir(exist_ok=True)
    (path := run.workspace.reports / f"{key}.png").write_bytes(png)
    run.notes.append(f"Plot: {path}")
