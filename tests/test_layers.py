"""Imports run one way: app → flows → tasks → sql, and features form no cycle."""

import ast
from importlib.util import resolve_name

import networkx as nx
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
    return name[0] == "prefect" and module.parts[0] == "tasks" and module.name != "tasks.py"


def opens_duckdb_outside_db(module, name):
    return name[0] == "duckdb" and module.parts[:2] != ("tasks", "db")


@pytest.mark.parametrize(
    "breaks_rule",
    [points_upward, brings_prefect_to_plain_functions, opens_duckdb_outside_db],
)
def test_no_import(breaks_rule):
    assert [(m, name) for m in MODULES for name in imports(m) if breaks_rule(m, name)] == []


def feature(name):
    return "core" if name.startswith("workspace") else name


def features():
    """An edge from each folder of `tasks` to each other one that it imports."""
    edges = {
        (feature(module.parts[1]), feature(name[2]))
        for module in MODULES
        for name in imports(module)
        if module.parts[0] == "tasks" and name[:2] == ["fieldmarks", "tasks"]
    }
    return nx.DiGraph((one, other) for one, other in edges if one != other)


def test_features_form_no_cycle():
    assert ("crowd", "spans") in features().edges
    assert list(nx.simple_cycles(features())) == []


def test_the_database_imports_no_feature():
    assert nx.descendants(features(), "db") == {"core"}
