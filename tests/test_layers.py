"""Imports run one way: app → flows → tasks → sql."""

import ast
from importlib.util import resolve_name

import pytest

from tests.corpus import ROOT

LAYERS = ["app", "flows", "tasks", "sql"]
MODULES = sorted(
    path.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*.py")
)


def imports(module):
    package = ".".join(["fieldmarks", *module.parent.parts])
    for node in ast.walk(ast.parse((ROOT / module).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*source.split("."), alias.name] for alias in node.names)


def points_upward(module, name):
    return name[0] == "fieldmarks" and LAYERS.index(name[1]) < LAYERS.index(module.parts[0])


def brings_prefect_to_plain_functions(module, name):
    return name[0] == "prefect" and module.parts[0] == "tasks" and len(module.parts) > 2


def opens_duckdb_outside_the_warehouse(module, name):
    return name[0] == "duckdb" and module.parts[:2] != ("tasks", "warehouse")


@pytest.mark.parametrize(
    "breaks_rule",
    [points_upward, brings_prefect_to_plain_functions, opens_duckdb_outside_the_warehouse],
)
def test_no_import(breaks_rule):
    assert [(m, name) for m in MODULES for name in imports(m) if breaks_rule(m, name)] == []
