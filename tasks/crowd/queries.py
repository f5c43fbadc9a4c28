"""Crowd labels and their consensus in the warehouse."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ..core.counts import Count, counted
from ..core.digests import code_digest
from ..db.connection import Connection, connect, execute, frame, transaction
from ..db.forgotten import bar_texts, erase_labelled
from ..db.forgotten_names import ForgottenNames
from ..spans.spans import Span, TagSet
from ..spans.tokens import Offsets
from ..workspace import Workspace
from .agreement import WorkerScore
from .consensus import Consensus
from .labels import Labels
from .placing import on_tokens
from .records import Aggregation, Answer, Crowd

PAGE = "annotation page"
SPANS = pl.List(pl.Struct({"start_char": pl.Int32, "end_char": pl.Int32, "label": pl.String}))
OFFSETS = pl.List(pl.Int32)


def table(rows: list[tuple[Any, ...]], **schema: Any) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=schema, orient="row")


def tweet_texts(workspace: Workspace, ids: list[str]) -> dict[str, str]:
    with connect(workspace) as db:
        wanted = pl.DataFrame({"tweet_id": ids}, schema={"tweet_id": pl.String})
        return dict(frame(db, "crowd/tweet_texts", wanted=wanted).iter_rows())


def as_tables(labels: Labels) -> dict[str, pl.DataFrame]:
    def structs(spans: list[Span]) -> list[dict[str, Any]]:
        return [{"start_char": x.start, "end_char": x.end, "label": x.label} for x in spans]

    items = [
        (key, position, name, text, [x[0] for x in offsets], [x[1] for x in offsets])
        for position, (key, (name, text, offsets)) in enumerate(labels.items.items())
    ]
    answers = [(*key, status, structs(spans)) for key, (status, spans) in labels.answers.items()]
    gold = [(key, x and structs(x), key in labels.settled) for key, x in labels.gold.items()]
    return {
        "new_items": table(
            items,
            item_id=str,
            position=int,
            name=str,
            text=str,
            token_starts=OFFSETS,
            token_ends=OFFSETS,
        ),
        "new_answers": table(answers, item_id=str, worker=str, status=str, spans=SPANS),
        "new_gold": table(gold, item_id=str, spans=SPANS, settled=bool),
        "new_problems": table(labels.problems, location=str, problem=str),
    }


def add_labels(workspace: Workspace, files: list[Labels]) -> Counter[Count]:
    """Store the files' labels, all or none, but for forgotten texts. Counts what changed."""
    changes = Counter[Count]()
    with transaction(workspace) as db:
        names = ForgottenNames(execute(db, "db/identity"))
        for labels in files:
            barred = bar_texts(db, (item[:2] for item in labels.items.values()))
            changes[Count.TEXTS_FORGOTTEN] += len(barred)
            tables = as_tables(labels.without(barred))
            changes.update(counted(frame(db, "crowd/changes", **tables).row(0, named=True)))
            file = {"file": None, "sha256": None} | names.without_in_files(labels.file)
            execute(db, "crowd/add", source=names.blotted(labels.source), **file, **tables)
            # This file's ids may have shown that a text from an earlier one is forgotten.
            erase_labelled(db)
            rebuild_labels(db)
    return changes


def rebuild_labels(db: Connection) -> None:
    execute(execute(db, "crowd/rebuild"), "crowd/link")


def load_crowd(workspace: Workspace) -> Crowd:
    """Every item, with the answers that count as votes."""

    def token_spans(spans: list[dict[str, Any]], offsets: Offsets) -> list[Span]:
        return list(on_tokens((Span(*span.values()) for span in spans), offsets).values())

    with connect(workspace) as db:
        items = frame(db, "crowd/items")
    crowd = Crowd({}, [])
    for item, text, starts, ends, answers, gold, settled in items.iter_rows():
        offsets = list(zip(starts, ends, strict=True))
        crowd.tokens[item] = [text[start:end] for start, end in offsets]
        crowd.answers.extend(
            Answer(item, x["worker"], token_spans(x["spans"], offsets)) for x in answers or []
        )
        if gold is not None:
            crowd.gold[item] = token_spans(gold, offsets)
        if settled:
            crowd.settled.add(item)
    return crowd


def replace_consensus(
    workspace: Workspace,
    consensus: Consensus,
    scores: Mapping[str, WorkerScore],
    aggregation: Aggregation,
) -> None:
    """Store the scores and the consensus together."""
    items = list(consensus.crowd.tokens)
    found = zip(items, consensus.entities(), strict=True)
    spans = [(item, *span, sure) for item, entities in found for span, sure in entities]
    flat = [
        rows.ravel() for rows in consensus.lattice.split(consensus.probabilities.astype(np.float32))
    ]
    probabilities = pl.Series(flat, dtype=pl.List(pl.Float32))
    tables = {
        "new_workers": pl.DataFrame(
            list(scores.values()), WorkerScore._fields, orient="row", infer_schema_length=None
        ),
        "new_spans": table(spans, item_id=str, first=int, after=int, label=str, confidence=float),
        "new_tags": pl.DataFrame(
            {"item_id": items, "weight": consensus.weights, "probabilities": probabilities}
        ),
    }
    with transaction(workspace) as db:
        made = {"fingerprint": consensus.crowd.fingerprint(), "code": consensus_code()}
        execute(db, "crowd/clear_consensus")
        execute(db, "crowd/replace_consensus", **made, **aggregation._asdict(), **tables)


def consensus_code() -> str:
    return code_digest("crowd.consensus", "crowd.agreement", "crowd.graph")


def clear_consensus(workspace: Workspace) -> None:
    with transaction(workspace) as db:
        execute(db, "crowd/clear_consensus")


def confirm_consensus(workspace: Workspace) -> None:
    with transaction(workspace) as db:
        db.execute("UPDATE internal.consensus_recipe SET is_in_doubt = false")


def consensus_totals(workspace: Workspace) -> dict[Count, int]:
    with connect(workspace) as db:
        return counted(frame(db, "crowd/totals").row(0, named=True))


def last_aggregation(workspace: Workspace) -> tuple[str, Aggregation]:
    """Which labels the consensus was last made from, and how."""
    with connect(workspace) as db:
        rows = frame(db, "crowd/aggregation").rows()
    return (rows[0][0], Aggregation(*rows[0][2:])) if rows else ("", Aggregation())


def load_consensus(workspace: Workspace, crowd: Crowd, how: Aggregation) -> Consensus | None:
    """The stored consensus, if it was made from these labels, in this way, by this code."""
    with connect(workspace) as db:
        if frame(db, "crowd/aggregation").rows() != [(crowd.fingerprint(), consensus_code(), *how)]:
            return None
        stored = frame(db, "crowd/consensus_tags")
    tags = TagSet(crowd.labels)
    probabilities = stored["probabilities"].explode().to_numpy().reshape(-1, len(tags))
    return Consensus(crowd, tags, probabilities, stored["weight"].to_numpy())
