"""Everything besides the tweets that decides the tags, and digests that show when it changes."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from .screening.screen import Screen, load_screen
from .settings import Settings
from .text.slang import Slang, load_slang
from .workspace import Workspace

HERE = Path(__file__).parent
ONLY_SPEED = {"shards", "processes", "dask_scheduler"}


def digest(*parts: object) -> str:
    """A short digest of files' contents and of JSON values."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else json.dumps(part).encode()
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:16]


def shipped(folder: str) -> list[Path]:
    """A folder's code and data: an upgrade that changes either redoes what depends on it."""
    return sorted([*(HERE / folder).glob("*.py"), *(HERE / folder).glob("data/*")])


@dataclass(frozen=True)
class Recipe:
    """Read once, when a run starts, so that an edit made meanwhile cannot split its shards.

    `cleaning` keys a tweet's words, `tagging` their POS tags, and `ranking` a user's tags.
    """

    settings: Settings
    slang: Slang
    screen: Screen
    cleaning: str
    tagging: str
    ranking: str


def load_recipe(workspace: Workspace, settings: Settings) -> Recipe:
    slang = load_slang(workspace.root / "slang.txt")
    screen = load_screen(workspace.root, keep_sensitive=settings.keep_sensitive)
    text = digest(*shipped("text"))
    cleaning = digest(text, sorted(slang.meanings.items()), sorted(slang.kept))
    model = Path(settings.tagger) if settings.tagger.endswith(".pt") else settings.tagger
    tagging = digest(text, model)
    chosen = settings.model_dump(mode="json", exclude=ONLY_SPEED)
    code = [*shipped("ranking"), *shipped("screening")]
    ranking = digest(cleaning, tagging, chosen, screen.contents(), *code)
    return Recipe(settings, slang, screen, cleaning, tagging, ranking)
