"""Word lists as people type them: an entry a line, `;` comments and `[section]` headings."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError

DATA = Path(__file__).parent / "data"
MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    section: str
    text: str

    def error(self, problem: str) -> UserError:
        return UserError(f"{self.path}, line {self.number}: {problem}")


def read_text(path: Path) -> str:
    """A file that the user may edit; empty if there is none."""
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and run again.") from error


def read_lines(path: Path) -> Iterator[Line]:
    section = ""
    for number, raw in enumerate(read_text(path).split("\n"), 1):
        text = " ".join(raw.partition(";")[0].split())
        if text.startswith("[") and text.endswith("]"):
            section = text[1:-1].strip().lower()
        elif text and not text.startswith("# "):
            yield Line(path, number, section, text)


def read_words(path: Path) -> list[str]:
    return [word for line in read_lines(path) for word in line.text.split()]
