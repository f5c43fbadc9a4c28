"""Migrations for tables, views and macros, and one named query a file."""

from pathlib import Path

FOLDER = Path(__file__).parent


def query(name: str) -> str:
    """The text of `name`.sql."""
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def migrations() -> dict[int, Path]:
    """Each migration's file, by the number that its name starts with, oldest first."""
    return {int(path.name[:3]): path for path in sorted(FOLDER.glob("migrations/*.sql"))}


def views() -> list[str]:
    """The files of views and macros, each of which may use those before it.

    DuckDB 1.0 must be able to read them all, so they have no lambdas.
    """
    return [f"views/{path.stem}" for path in sorted(FOLDER.glob("views/*.sql"))]
