"""Everything besides the tweets that decides the tags, and digests that show when it changes."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from ..concepts.own_categories import OwnCategory, read_own_categories
from ..core.digests import code_digest, digest, lists_digest, sql_digest
from ..core.settings import ONLY_SPEED, Settings
from ..screening.screen import Screen, load_screen
from ..text.slang import Slang, load_slang

RANKING = ("tagging.shard", "screening.screen")


@dataclass(frozen=True)
class Recipe:
    """Read once, when a run starts, so that an edit made meanwhile cannot split its shards.

    `cleaning` keys a tweet's words, `tagging` their POS tags and stems, `ranking` a user's tags,
    `weighting` IDF and TF-IDF, and `lists` what may be shown.
    """

    settings: Settings
    slang: Slang
    screen: Screen
    own_categories: list[OwnCategory]
    cleaning: str
    tagging: str
    ranking: str
    weighting: str
    lists: str


def load_recipe(folder: Path, settings: Settings, *, is_kept: bool = True) -> Recipe:
    """With the word lists in `folder`. Any may be missing.

    Results that aren't kept meet no other version's, so for them the code is not read.
    """
    code = code_digest if is_kept else digest
    lists = lists_digest(folder)
    slang = load_slang(folder / "slang.txt")
    screen = load_screen(folder, keep_sensitive=settings.keep_sensitive)
    cleaning = digest(code("text.clean"), sorted(slang.meanings.items()), sorted(slang.kept))
    model = Path(settings.tagger) if settings.tagger.endswith(".pt") else settings.tagger
    tagging = digest(code("text.candidates"), model, version("PyStemmer"))
    chosen = settings.model_dump(mode="json", exclude=ONLY_SPEED)
    own = read_own_categories(folder, screen)
    yours = screen.contents(), [*map(vars, own)]
    ranking = digest(cleaning, tagging, chosen, yours, code(*RANKING))
    weighting = sql_digest("tagging/idf", "tagging/tfidf")
    return Recipe(settings, slang, screen, own, cleaning, tagging, ranking, weighting, lists)
