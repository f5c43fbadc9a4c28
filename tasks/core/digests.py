"""Digests that change when, and only when, what a result depends on does."""

import ast
import hashlib
import json
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ...sql import query

TASKS, PACKAGE = Path(__file__).parents[1], "fieldmarks.tasks"
LISTS = ("block.txt", "merge.txt", "sensitive.txt")
# Code that carries values about, and decides none. Its values are digested instead.
PLUMBING = ("core.", "tagging.recipe", "workspace")


def digest(*parts: object) -> str:
    """A short digest of files' contents and of JSON values."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else json.dumps(part).encode()
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:16]


def entries(path: Path) -> list[bytes]:
    """A word list's lines, without its comments."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    return [entry for line in lines if (entry := line.partition(b";")[0].strip())]


def lists_digest(folder: Path) -> str:
    """Of the lists that decide what a workspace shows. Empty sections don't count."""

    def filled(lines: list[bytes]) -> list[str]:
        pairs = zip(lines, [*lines[1:], b"["], strict=False)
        return [line.hex() for line, after in pairs if not (line[:1] == after[:1] == b"[")]

    return digest([filled(entries(folder / name)) for name in LISTS])


def sql_digest(*names: str) -> str:
    return digest([re.sub(r"--.*", "", query(name)).split() for name in names])


@cache
def read_module(name: str) -> tuple[str, frozenset[str]]:
    """A module's code without comments or docstrings, and the modules of ours that it imports."""
    tree, imported = ast.parse(path_of(name).read_bytes()), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.ImportFrom) and node.level:
            package = f"{PACKAGE}.{name}".rpartition(".")[0]
            source = resolve_name("." * node.level + (node.module or ""), package)
            imported |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
    names = {name.removeprefix(f"{PACKAGE}.") for name in imported}
    ours = (name for name in names if path_of(name).exists() and not name.startswith(PLUMBING))
    return ast.unparse(tree), frozenset(ours)


def path_of(module: str) -> Path:
    return TASKS / f"{module.replace('.', '/')}.py"


def dependencies(*modules: str) -> tuple[list[str], list[Path]]:
    """The modules with all that they import, and the shipped files that any of those names."""
    found, due = set(), set(modules)
    while due:
        found |= due
        due = {name for module in due for name in read_module(module)[1]} - found
    code = "".join(read_module(module)[0] for module in found)
    files = {path for module in found for path in path_of(module).parent.glob("data/**/*.*")}
    return sorted(found), sorted(x for x in files if x.name in code or f"{x.parent.name}/*" in code)


@cache
def code_digest(*modules: str) -> str:
    """Of what these modules of `tasks` do: an upgrade that changes it redoes what they made."""
    found, files = dependencies(*modules)
    data = (b"\n".join(entries(path)).hex() if path.suffix == ".txt" else path for path in files)
    return digest([read_module(module)[0] for module in found], *data)
