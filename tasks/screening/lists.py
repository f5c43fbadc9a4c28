"""Reading block.txt, merge.txt and sensitive.txt."""

from pathlib import Path

from ..text.lists import Line, read_lines

DATA = Path(__file__).parent / "data"
WITHHOLD, ALONE, ALLOW = SECTIONS = ("withhold", "withhold alone", "allow")


def entries(line: Line) -> list[str]:
    return [entry.strip() for entry in line.text.split(",") if entry.strip()]


def read_blocked(folder: Path) -> list[str]:
    return [entry for line in read_lines(folder / "block.txt") for entry in entries(line)]


def read_sensitive(folder: Path) -> dict[str, list[str]]:
    """The entries of a workspace's sensitive.txt, or of the shipped one in DATA, by section."""
    lists: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for line in read_lines(folder / "sensitive.txt"):
        line.require_section("", *SECTIONS)
        lists[line.section or WITHHOLD] += entries(line)
    return lists


def read_merges(folder: Path) -> dict[str, str]:
    """The tag to show for each of its names."""
    merged: dict[str, str] = {}
    for line in read_lines(folder / "merge.txt"):
        tag, equals, others = (part.strip() for part in line.text.partition("="))
        if not (tag and equals and others):
            raise line.error("write it as `tag = other name, another name`.")
        for name in filter(None, (name.strip().lower() for name in [tag, *others.split(",")])):
            if merged.setdefault(name, tag) != tag:
                raise line.error(f"{name!r} is already merged into {merged[name]!r}.")
    return merged
