"""The report: one HTML file that holds its data, its charts and its script."""

import base64
import gzip
import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from . import charts
from .queries import Contents

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = ("dom.js", "drawings.js", "user.js", "report.js")
# The browser unpacks only the block that holds the user on screen.
USERS_PER_BLOCK = 100


def packed(items: pl.Series) -> str:
    """A JSON array of the items, compressed. As base64, no text in it can end its element."""
    array = f"[{items.str.join(',').item()}]".encode()
    return base64.b64encode(gzip.compress(array, compresslevel=2, mtime=0)).decode()


def blocks(pages: pl.Series) -> Iterator[str]:
    for start in range(0, len(pages), USERS_PER_BLOCK):
        yield packed(pages.slice(start, USERS_PER_BLOCK))


def write_page(contents: Contents, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["number"] = "{:,}".format
    templates.filters["day"] = lambda day: f"{day.day} {day:%B %Y}"
    script = "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in SCRIPTS)
    page = templates.get_template("report.html").stream(
        **vars(contents),
        charts=charts,
        made=datetime.now(UTC),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        packed_index=packed(contents.index),
        blocks=blocks(contents.pages),
        users_per_block=USERS_PER_BLOCK,
    )
    page.dump(str(path), encoding="utf-8")
