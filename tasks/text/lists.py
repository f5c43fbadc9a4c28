"""Word lists as people type them: an entry a line, `;` comments and `[section]` headings."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import UserError
from ..core.text_file import read_text

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    section: str
    text: str

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.path}, line {self.number}: {problem}")

    def require_section(self, *sections: str) -> None:
        if self.section not in sections:
            now = f"it is under [{self.section}]; " if self.section else ""
            *others, last = (f"[{section}]" for section in sections if section)
            raise self.error(f"{now}put it under {', '.join(others)} or {last}.")


def read_lines(path: Path, *, headings: bool = False) -> Iterator[Line]:
    """The entries of a list, if it is there. With `headings`, each gives an empty entry."""
    section = ""
    for number, raw in enumerate(read_text(path).splitlines() if path.exists() else [], 1):
        text = " ".join(raw.partition(";")[0].split())
        if text.startswith("[") and text.endswith("]"):
            section = text[1:-1].strip().lower()
            yield from [Line(path, number, section, "")] * headings
        elif text and not text.startswith("# "):
            yield Line(path, number, section, text)


def read_words(path: Path) -> list[str]:
    return [word for line in read_lines(path) for word in line.text.split()]
