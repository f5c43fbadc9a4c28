"""The page under load: python -m benchmarks.annotation DATA [--think SECONDS]

The real server, with live scoring, starts with 100,000 answers to real tweets in its store.
Fifty simulated workers then label at once over loopback, while the owner's page refreshes.
Afterwards the server is killed, and the store is checked against what was acknowledged.
"""

import argparse
import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
import psutil

from fieldmarks.tasks.annotation import hits, items, workers
from fieldmarks.tasks.annotation.rules import Rules, load_rules
from fieldmarks.tasks.annotation.store import Store, open_store
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.spans.spans import Sentence, Span
from fieldmarks.tasks.workspace import Workspace
from tests.annotation.serving import Served, served

from .annotation_workers import Honest

WORKERS, STORED, TWEETS, GOLD, SECONDS = 50, 100_000, 60_000, 1000, 10
# An item is over-assigned if it has more workers than the limit, or a third though two agreed.
OVER_ASSIGNED = """
    SELECT count(*) FROM (
        SELECT item FROM slots INNER JOIN items USING (item) LEFT JOIN answers USING (item, worker)
        WHERE state != 'gold'
        GROUP BY item
        HAVING count(*) > 3 OR (count(*) = 3 AND count(DISTINCT spans) < 2)
    )
"""


def truth_of(tokens: list[str]) -> Sentence:
    """Any fixed rule will do for timing: the first two capitalised words after the first."""
    names = [Span(i, i + 1, "PER") for i, token in enumerate(tokens) if i and token.istitle()]
    return Sentence(tokens, names[:2])


def fill(store: Store, rules: Rules, texts: list[str], crowd: dict[str, Honest]) -> None:
    """Work through the real queue, without HTTP, until enough answers are stored."""
    store.run("PRAGMA synchronous = OFF")
    items.apply_rules(store, rules)
    items.enqueue(store, [items.Tweet(None, text) for text in texts])
    for row in store.rows("SELECT * FROM items LIMIT $count", count=GOLD):
        items.set_known(store, rules, row["item"], truth_of(items.tokens_of(row)).spans)
    numbers = [(workers.invite(store, name)["worker"], x) for name, x in crowd.items()]
    rng = random.Random(0)
    for _ in range(STORED // rules.hit_size):
        number, worker = rng.choice(numbers)
        hit = hits.next_hit(store, rules, number) or 0
        shown = hits.hit_items(store, hit)
        answers = {x["position"]: worker(truth_of(items.tokens_of(x))) for x in shown}
        hits.submit(store, rules, number, hit, answers)


class Client:
    """One kept-alive connection. Lighter than httpx, which would compete for the processor."""

    def __init__(self, server: Served, secret: str) -> None:
        self.connection = HTTPConnection(server.address.removeprefix("http://"), timeout=30)
        self.headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        self.waits: list[float] = []

    def ask(self, path: str, body: Any = None) -> Any:
        sent = None if body is None else json.dumps(body).encode()
        started = time.perf_counter()
        self.connection.request("POST" if sent else "GET", f"/api/{path}", sent, self.headers)
        reply = (response := self.connection.getresponse()).read()
        self.waits.append(time.perf_counter() - started)
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {reply!r}")
        return json.loads(reply)


def label(client: Client, worker: Honest, think: float, until: float) -> int:
    """Do HITs, sending one in ten twice. Counts the answers that were acknowledged."""
    acknowledged = 0
    while time.monotonic() < until and (step := client.ask("next", {}))["state"] == "hit":
        tweets = {x["position"]: [word for _, word in x["words"]] for x in step["tweets"]}
        answers = {position: worker(truth_of(tokens)) for position, tokens in tweets.items()}
        time.sleep(worker.rng.uniform(0, 2 * think))
        for _ in range(2 if worker.rng.random() < 0.1 else 1):
            client.ask("submit", {"hit": step["hit"], "answers": answers})
        acknowledged += len(answers)
    return acknowledged


def load(server: Served, store: Store, crowd: dict[str, Honest], think: float) -> int:
    clients = [Client(server, workers.invite(store, name)["secret"]) for name in crowd]
    owner, process = Client(server, server.owner_secret), psutil.Process(server.process.pid)
    while any(x["hits"] and x["agreement"] is None for x in owner.ask("owner/progress")["workers"]):
        time.sleep(1)  # Live scoring is reading the stored answers.
    until, used = time.monotonic() + SECONDS, sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(WORKERS) as pool:
        pairs = zip(clients, crowd.values(), strict=True)
        jobs = [pool.submit(label, client, worker, think, until) for client, worker in pairs]
        while time.monotonic() < until:
            owner.ask("owner/progress")
            time.sleep(3)
    waits = 1000 * np.concatenate([client.waits for client in clients])
    used = 1000 * (sum(process.cpu_times()[:2]) - used) / len(waits)
    p50, p95, p99 = np.percentile(waits, [50, 95, 99])
    print(
        f"{len(waits):,} requests in {SECONDS} s, {used:.1f} ms of server CPU each: median "
        f"{p50:.0f} ms, 95% within {p95:.0f} ms, 99% within {p99:.0f} ms "
        f"(load average {os.getloadavg()[0]:.1f})"
    )
    return sum(job.result() for job in jobs)


def main(data: Path, think: list[float]) -> None:
    texts = pl.read_parquet(data / "timelines/posts.parquet")["text"].unique(maintain_order=True)
    with TemporaryDirectory() as folder:
        migrate(workspace := Workspace(Path(folder)))
        rules = load_rules(workspace)
        crowd = {f"w{n}": Honest.drawn(rules.label_names, random.Random(n)) for n in range(WORKERS)}
        with open_store(workspace) as store:
            fill(store, rules, [x for x in texts.head(TWEETS) if x and x.strip()], crowd)
            before, acknowledged = store.row("SELECT count(*) FROM answers")[0], 0
            with served(workspace) as server:
                for seconds in think:
                    print(f"{WORKERS} workers, {seconds:g} s a HIT:", end=" ", flush=True)
                    acknowledged += load(server, store, crowd, seconds)
                server.process.kill()
            added = store.row("SELECT count(*) FROM answers")[0] - before
            over = store.row(OVER_ASSIGNED)[0]
    print(f"{before:,} answers stored; {acknowledged:,} more acknowledged, and {added:,} found")
    print(f"{over} items over-assigned")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--think", type=float, nargs="+", default=[1, 0], help="mean seconds a HIT; a run for each"
    )
    main(**vars(parser.parse_args()))
