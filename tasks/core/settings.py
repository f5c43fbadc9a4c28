"""How a workspace is tagged: settings.toml, and the word lists beside it."""

import shutil
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..workspace import Workspace
from .errors import UserError
from .toml_file import load_toml, read_toml

TEMPLATES = Path(__file__).with_name("templates")
ONLY_SPEED = {"shards", "processes", "dask_scheduler", "device"}
Reposts = Literal["include", "exclude"]


class Settings(BaseModel):
    """Each is explained in templates/settings.toml."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    top: int = Field(10, ge=1, le=10_000)
    reposts: Reposts = "include"
    since: date | None = None
    until: date | None = None
    tagger: str = "compact"
    keep_sensitive: bool = False
    min_english_share: float = Field(0.6, ge=0, le=1)
    english_users: list[str] = []
    foreign_users: list[str] = []
    shards: int = Field(0, ge=0, le=10_000)
    processes: int = Field(0, ge=0, le=256)
    dask_scheduler: str = ""
    device: Literal["auto", "cpu", "cuda"] = "auto"


def write_templates(workspace: Workspace) -> None:
    """Give the workspace an inbox, and any of the editable files that it lacks."""
    workspace.inbox.mkdir(exist_ok=True)
    for template in TEMPLATES.iterdir():
        if not (workspace.root / template.name).exists():
            shutil.copyfile(template, workspace.root / template.name)


def filed_settings(workspace: Workspace) -> dict[str, Any]:
    """What settings.toml says, unchecked, with days as text."""
    filed = read_toml(workspace.root / "settings.toml")
    return {name: str(value) if isinstance(value, date) else value for name, value in filed.items()}


def load_settings(workspace: Workspace, **overrides: Any) -> Settings:
    """The workspace's settings, with any overrides that are not None."""
    given = {name: value for name, value in overrides.items() if value is not None}
    settings = load_toml(workspace.root / "settings.toml", Settings, given)
    if settings.since and settings.until and settings.since > settings.until:
        raise UserError(f"since ({settings.since}) is later than until ({settings.until}).")
    if settings.tagger.endswith(".pt"):
        model = (workspace.root / Path(settings.tagger).expanduser()).resolve(strict=True)
        return settings.model_copy(update={"tagger": str(model)})
    return settings
