"""Bringing the files around the warehouse into line with what it has forgotten and withholds."""

import json
import shutil
from pathlib import Path

from ..core.outputs import Outputs
from ..core.whole_files import rewrite, write_json
from ..db.connection import Connection, connect, execute, frame
from ..db.forgotten import forgotten_texts
from ..db.forgotten_names import ForgottenNames
from ..db.in_force import permit
from ..ingest.fetching.unkept import forget_unkept
from ..ner import versions
from ..workspace import Workspace


def erasures(workspace: Workspace) -> int:
    with connect(workspace, read_only=True) as db:
        return frame(db, "db/runs/state")["erasures"].item()


def follow_store(workspace: Workspace) -> list[str]:
    """Call it after any change is kept. If it is interrupted, the next call does it all again."""
    with connect(workspace, read_only=True) as db:
        execute(db, "db/identity")
        now, state = permit(db, workspace), frame(db, "forgetting/state").item()
        notes = Outputs.of(workspace).remove(lambda _, made: not made.holds_under(now))
        forget_unkept(db, workspace)
        if state != (workspace.swept.read_text() if workspace.swept.exists() else "0"):
            from ..annotation.queries import forget_in_store  # Slow to import, and seldom needed.

            shutil.rmtree(workspace.shards, ignore_errors=True)
            for name in versions.model_names(workspace)[1:]:
                forget_in_model(db, workspace.models / name)
            forget_in_store(db, workspace)
            rewrite(workspace.swept, state)
        return [*map(ForgottenNames(db).blotted, notes)] if notes else []


def forget_in_model(db: Connection, folder: Path) -> None:
    """Its weights hold no text. Its card names files, and it keeps sentences to be judged on."""
    try:
        card = json.loads((folder / versions.CARD).read_bytes())
        data = card["data"]
    except ValueError, KeyError, TypeError:
        return  # Damaged, or not a model of ours.
    if (blotted := ForgottenNames(db).without_in_files(data)) != data:
        write_json(folder / versions.CARD, card | {"data": blotted})
    if not (held_out := folder / versions.HELD_OUT).exists():
        return
    blocks = [block for block in held_out.read_text(encoding="utf-8").split("\n\n") if block]
    texts = [" ".join(line.rpartition("\t")[0] for line in x.split("\n")) for x in blocks]
    if barred := forgotten_texts(db, [(None, text) for text in texts]):
        kept = [f"{x}\n\n" for x, text in zip(blocks, texts, strict=True) if text not in barred]
        rewrite(held_out, "".join(kept)) if kept else held_out.unlink()
