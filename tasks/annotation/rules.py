"""What the owner sets: annotation.toml in the workspace."""

import re
import shutil
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..core.toml_file import load_toml
from ..spans.spans import MOST_LABELS
from ..workspace import Workspace

TEMPLATE = Path(__file__).with_name("annotation.toml")
MARKED = re.compile(r"\[([^\[\]]+)\]\(([^()]+)\)")
WEB_ADDRESS = re.compile(r"https?://[\w.:-]+([/?#]\S*)?", re.ASCII)


class Label(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(pattern=r"^\w[\w.-]{0,39}$")
    title: str = Field("", max_length=40)
    hint: str = ""
    was: list[str] = []


class Rules(BaseModel):
    """Each is explained in annotation.toml."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    hit_size: int = Field(5, ge=1, le=50)
    gold_per_hit: int = Field(1, ge=0)
    workers_per_item: int = Field(2, ge=1, le=100)
    most_workers_per_item: int = Field(3, ge=1, le=100)
    hit_minutes: float = Field(30, gt=0, le=100_000)
    pause_spammers: bool = True
    study_hits: int = Field(10, ge=1)
    most_participants: int = Field(500, ge=0)
    completion_code: str = ""
    completion_url: str = ""
    round_size: int = Field(250, ge=1, le=10_000)
    label_budget: int = Field(5000, ge=0)
    fewest_to_train: int = Field(200, ge=1)
    stop_when_flat: bool = True
    guidelines: str = ""
    examples: list[str] = []
    labels: list[Label] = Field(min_length=1, max_length=MOST_LABELS)

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def renames(self) -> dict[str, str]:
        """Each label's name, by the names that it had before."""
        return {old: label.name for label in self.labels for old in label.was}

    @model_validator(mode="after")
    def consistent(self) -> Self:
        if self.gold_per_hit >= self.hit_size:
            raise ValueError("gold_per_hit must be less than hit_size")
        names = [name for label in self.labels for name in (label.name, *label.was)]
        if len(set(names)) < len(names):
            raise ValueError("two labels have, or had, the same name")
        if self.completion_url and not WEB_ADDRESS.fullmatch(self.completion_url):
            raise ValueError("completion_url must be a web address, starting with https://")
        used = {label for example in self.examples for _, label in MARKED.findall(example)}
        if unknown := sorted(used - set(self.label_names)):
            raise ValueError(f"an example uses {unknown[0]}, which is not one of the labels")
        return self


def rules_file(workspace: Workspace) -> Path:
    return workspace.root / TEMPLATE.name


def load_rules(workspace: Workspace) -> Rules:
    """The workspace's rules. Its file is written first if it is missing."""
    if not (path := rules_file(workspace)).exists():
        shutil.copyfile(TEMPLATE, path)
    return load_toml(path, Rules)


def example_pieces(example: str) -> list[tuple[str, str | None]]:
    """An example's stretches of text, each with its label if it has one."""
    parts = MARKED.split(example)
    plain, marked = parts[::3], [*zip(parts[1::3], parts[2::3], strict=True), ("", None)]
    pieces = (x for text, mark in zip(plain, marked, strict=True) for x in ((text, None), mark))
    return [piece for piece in pieces if piece[0]]
