"""Crowd labels and their consensus in the warehouse."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ..crowd.agreement import WorkerScore
from ..crowd.consensus import Consensus
from ..crowd.labels import Labels
from ..crowd.placing import on_tokens
from ..crowd.records import Aggregation, Answer, Crowd
from ..ner.spans import Span, TagSet
from ..ner.tokens import Offsets
from ..workspace import Workspace
from .connection import connect, execute, frame, transaction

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


def add_labels(workspace: Workspace, files: list[Labels]) -> Counter[str]:
    """Store the files' labels, all or none, and count what changed."""
    changes = Counter[str]()
    with transaction(workspace) as db:
        for labels in files:
            tables = as_tables(labels)
            changes.update(frame(db, "crowd/changes", **tables).row(0, named=True))
            execute(db, "crowd/add", source=labels.source, **tables)
    return changes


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
) -> int:
    """Store the scores and the consensus together, and count its entities."""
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
        fingerprint = consensus.crowd.fingerprint()
        execute(
            db,
            "crowd/replace_consensus",
            fingerprint=fingerprint,
            **aggregation._asdict(),
            **tables,
        )
    return len(spans)


def load_consensus(workspace: Workspace, crowd: Crowd) -> tuple[Consensus | None, Aggregation]:
    """The stored consensus, unless the labels have changed since, and how it was last made."""
    with connect(workspace) as db:
        rows = frame(db, "crowd/aggregation").rows()
        aggregation = Aggregation(*rows[0][1:]) if rows else Aggregation()
        if not rows or rows[0][0] != crowd.fingerprint():
            return None, aggregation
        stored = frame(db, "crowd/consensus_tags")
    tags = TagSet(crowd.labels)
    probabilities = stored["probabilities"].explode().to_numpy().reshape(-1, len(tags))
    return Consensus(crowd, tags, probabilities, stored["weight"].to_numpy()), aggregation
