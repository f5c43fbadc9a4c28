"""Parameters and steps of the flows that train a recogniser. Torch is imported only to train."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from prefect.utilities.annotations import quote
from pydantic import Field

from ...tasks.core.counts import Count
from ...tasks.crowd.records import Crowd
from ...tasks.db.forgotten import forgotten_among
from ...tasks.ner import versions
from ...tasks.ner.corpus import Material, gather
from ...tasks.ner.tasks import compare_with_current, train_version
from ...tasks.spans.files import describe
from ..runtime.record import Run, say
from .consensus import current_consensus
from .showing import show_table, stage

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


def read_material(run: Run, files: list[Path], crowd: Crowd | None, test: Path | None) -> Material:
    corpus = current_consensus(run, crowd).corpus() if crowd else None
    material = gather(files, corpus, test, partial(forgotten_among, run.workspace))
    if crowd:
        made = {"answers": len(crowd.answers), **run.settings["consensus"]}
        material.sources.append({"crowd": crowd.fingerprint(), **made})
    if test:
        material.sources.append({"held_out": describe(test)})
    run.inputs += material.sources
    run.counts[Count.TRAINING_SENTENCES] = len(material.corpus.examples)
    run.counts[Count.HELD_OUT_SENTENCES] = len(material.held_out)
    return material


def train_and_judge(run: Run, material: Material, settings: dict[str, Any], force: bool) -> None:
    """Store a new model, and put it in use unless it scores worse than the current one."""
    if not force:
        # A current model that can't be compared with should fail before the training, not after.
        versions.read_card(versions.model_folder(run.workspace))
    if settings["encoder"]:
        say(f"Loading the encoder {settings['encoder']}")
    name, card = train_version(
        run.workspace, quote(material), settings, stage(run, 40, 90, "Training")
    )  # type: ignore[call-overload]
    run.settings |= settings
    run.versions["recogniser"] = name
    run.counts[Count.HELD_OUT_F1] = round(card["scores"][-1]["f1"], 1)
    run.notes += material.warnings()
    show_table("recogniser-scores", card["scores"])
    judge(run, name, material, force)


def judge(run: Run, name: str, material: Material, force: bool) -> None:
    """Put a stored model in use unless it scores worse than the current one."""
    current = versions.current_name(run.workspace)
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


def train_as_before(run: Run, crowd: Crowd, force: bool = False) -> None:
    """Train on the crowd's labels, with the current model's files and settings."""
    files, held_out, settings = versions.current_training(run.workspace)
    train_and_judge(run, read_material(run, files, crowd, held_out), settings, force)
