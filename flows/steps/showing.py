"""Progress, tables and plots of the crowd's and the recogniser's flows."""

import base64
from collections.abc import Callable, Sequence
from typing import Any

from prefect.artifacts import create_image_artifact, create_markdown_artifact

from ..runtime.record import Run, as_flow, as_text


def stage(run: Run, start: float, end: float, doing: str) -> Callable[[float], None]:
    """Report a step's progress as a part of the run's."""
    run.progress(start, doing)
    progress = as_flow(run.progress)
    return lambda share: progress(start + share * (end - start), f"{doing}: {share:.0%}")


def show_table(key: str, rows: Sequence[dict[str, Any]]) -> None:
    def cell(value: Any) -> str:
        listed = ", ".join(value) if isinstance(value, list) else "" if value is None else value
        return (
            f"{value:.2f}" if isinstance(value, float) else as_text(" ".join(str(listed).split()))
        )

    lines = [map(cell, rows[0]), ["---"] * len(rows[0]), *(map(cell, row.values()) for row in rows)]
    create_markdown_artifact("\n".join(f"| {' | '.join(line)} |" for line in lines), key=key)


def show_study(run: Run, key: str, rows: Sequence[Any], png: bytes) -> None:
    """The study's table and plot as artifacts, and the plot as a file."""
    show_table(f"{key}-table", [row._asdict() for row in rows])
    create_image_artifact(
        f"data:image/png;base64,{base64.b64encode(png).decode()}", key=f"{key}-plot"
    )
    run.workspace.reports.mkdir(exist_ok=True)
    (path := run.workspace.reports / f"{key}.png").write_bytes(png)
    run.notes.append(f"Plot: {path}")
