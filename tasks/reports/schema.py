"""The schema reference: python -m fieldmarks.tasks.reports.schema > docs/schema.md"""

from itertools import groupby
from typing import Any

from ..db.catalogue import read_catalogue

Row = dict[str, Any]
HEAD = """# Schema

The tables, views and macros of `results.duckdb`. The `internal` schema is bookkeeping, and may
change. This page is generated from the comments in `sql/migrations/` and `sql/views/`:

```sh
python -m fieldmarks.tasks.reports.schema > docs/schema.md
```
"""


def describe_table(columns: list[Row]) -> str:
    lines = [f"### {columns[0]['name']}", "", columns[0]["about"], ""]
    lines += ["| Column | Type | Meaning |", "|:--|:--|:--|"]
    for column in columns:
        meaning = column["meaning"].removesuffix(".").replace("|", r"\|")
        lines.append(f"| `{column['column_name']}` | `{column['data_type']}` | {meaning} |")
    return "\n".join(lines) + "\n"


def describe_macro(macro: Row) -> str:
    columns = ", ".join(f"`{column}`" for column in macro["columns"])
    call = f"{macro['name']}({', '.join(macro['parameters'])})"
    return f"### {call}\n\n{macro['about']}\n\nColumns: {columns}.\n"


def reference() -> str:
    columns, macros = read_catalogue()
    tables = [describe_table(list(own)) for _, own in groupby(columns, lambda row: row["name"])]
    parts = [HEAD, "## Tables and views\n", *tables, "## Macros\n", *map(describe_macro, macros)]
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
