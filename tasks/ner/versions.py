"""The workspace's numbered models, and which of them is in use."""

import json
import shutil
from pathlib import Path
from typing import Any

from ..core.errors import UserError
from ..core.whole_files import rewrite
from ..workspace import Workspace

# Raise this whenever the features, the word table or the network change.
FORMAT = 1
CARD, WEIGHTS, ENCODER = "model.json", "weights.safetensors", "encoder"
HELD_OUT = "held-out.conll"
SHIPPED = "shipped"
SHIPPED_FOLDER = Path(__file__).parent / "data" / SHIPPED


def model_names(workspace: Workspace) -> list[str]:
    numbers = (card.parent.name for card in workspace.models.glob(f"*/{CARD}"))
    return [SHIPPED, *sorted(filter(str.isdecimal, numbers), key=int)]


def current_name(workspace: Workspace) -> str:
    pointer = workspace.models / "current"
    return pointer.read_text(encoding="utf-8").strip() if pointer.exists() else SHIPPED


def model_folder(workspace: Workspace, name: str = "") -> Path:
    """The named model's folder, or the current one's."""
    name, names = name or current_name(workspace), model_names(workspace)
    if name not in names:
        raise UserError(
            f"There is no model {name!r} in {workspace.models}. There are: {', '.join(names)}. "
            "Choose one with `fieldmarks ner use`."
        )
    return SHIPPED_FOLDER if name == SHIPPED else workspace.models / name


def read_card(folder: Path) -> dict[str, Any]:
    """What a model was trained on, with which settings, and how it scored."""
    try:
        card: dict[str, Any] = json.loads((folder / CARD).read_bytes())
        found, _ = card["format"], card["labels"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder / CARD} is damaged. Train the model again.") from error
    if found != FORMAT:
        raise UserError(
            f"The model in {folder} has format {found}, and this Fieldmarks reads format {FORMAT}. "
            "Train it again, or use the Fieldmarks that wrote it."
        )
    return card


def add_version(workspace: Workspace, draft: Path) -> str:
    """Move a finished model in under the next number."""
    workspace.models.mkdir(exist_ok=True)
    taken = [int(path.name) for path in workspace.models.iterdir() if path.name.isdecimal()]
    return draft.rename(workspace.models / str(max(taken, default=0) + 1)).name


def make_current(workspace: Workspace, name: str) -> None:
    read_card(model_folder(workspace, name))
    rewrite(workspace.models / "current", f"{name}\n")


def undo_run(workspace: Workspace, run_id: str, current: str) -> None:
    """Delete the models that a run trained, and put back the one that was `current` before it."""
    if current_name(workspace) != current:
        rewrite(workspace.models / "current", f"{current}\n")
    for name in model_names(workspace)[1:]:
        if f'"run_id": "{run_id}"'.encode() in (workspace.models / name / CARD).read_bytes():
            shutil.rmtree(workspace.models / name)


def trained_on(workspace: Workspace, fingerprint: str) -> str | None:
    """The newest model that was trained on exactly these crowd labels."""
    for name in model_names(workspace)[:0:-1]:
        # As text, so that an old card in another format is no obstacle.
        if fingerprint in (workspace.models / name / CARD).read_text(encoding="utf-8"):
            return name
    return None


def learnt_from_crowd(workspace: Workspace, name: str) -> bool:
    """The card is read as text, as in `trained_on`. A model that is gone learnt nothing."""
    card = workspace.models / name / CARD
    return card.exists() and '"crowd":' in card.read_text(encoding="utf-8")


def current_training(workspace: Workspace) -> tuple[list[Path], Path | None, dict[str, Any]]:
    """The current model's files, held-out file and settings; the defaults for the shipped one."""
    if current_name(workspace) == SHIPPED:
        return [], None, {"encoder": None, "epochs": None, "seed": 0}
    card = read_card(model_folder(workspace))
    files = [Path(source["file"]) for source in card["data"] if "file" in source]
    held_out = [Path(source["held_out"]["file"]) for source in card["data"] if "held_out" in source]
    return files, next(iter(held_out), None), card["settings"]
