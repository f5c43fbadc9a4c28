"""Invented tweets whose entities are known, and invented workers to label them."""

import random
from string import ascii_lowercase

from fieldmarks.tasks.annotation import hits, items, workers
from fieldmarks.tasks.annotation.rules import TEMPLATE, rules_file
from fieldmarks.tasks.ingest.importing import add_files
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.spans.spans import Span
from tests.corpus import timelines, write_csv

NAMES = {"Ada": "PER", "Tobi": "PER", "Wren": "PER", "Gullwick": "LOC", "Marlby": "LOC"}


def texts(count, seed=0):
    """Each has one name among made-up words, so that no two are near-duplicates."""
    rng = random.Random(seed)

    def text():
        words = ["".join(rng.choices(ascii_lowercase, k=6)) for _ in range(4)]
        words.insert(rng.randrange(5), rng.choice(list(NAMES)))
        return " ".join(words)

    return [text() for _ in range(count)]


def honest(tokens):
    return [Span(i, i + 1, NAMES[token]) for i, token in enumerate(tokens) if token in NAMES]


def idle(tokens):
    return []


def import_texts(workspace, **by_handle):
    workspace.scratch.mkdir(exist_ok=True)
    path = write_csv(workspace.root.parent / "tweets.csv", timelines(**by_handle))
    add_files(workspace, [path], ImportOptions())


def write_rules(workspace, **values):
    lines = "".join(f"{name} = {str(value).lower()}\n" for name, value in values.items())
    rules_file(workspace).write_text(lines + TEMPLATE.read_text())


def rename(workspace, old, new, *, saying_so=True):
    was = f'\nwas = ["{old}"]' if saying_so else ""
    text = TEMPLATE.read_text().replace(f"]({old})", f"]({new})")
    rules_file(workspace).write_text(text.replace(f'name = "{old}"', f'name = "{new}"{was}'))


def set_state(store, name, state):
    with store.writing():
        workers.set_state(store, workers.invite(store, name)["worker"], state)


def fill(store, rules, count, gold=0):
    items.apply_rules(store, rules)
    items.enqueue(store, [items.Tweet(None, text) for text in texts(count + gold)])
    make_gold(store, rules, gold)


def make_gold(store, rules, count):
    for row in store.rows("SELECT * FROM items ORDER BY item DESC LIMIT $n", n=count):
        items.set_known(store, rules, row["item"], honest(items.tokens_of(row)))


def take(store, rules, name):
    return hits.next_hit(store, rules, workers.invite(store, name)["worker"])


def answer(store, rules, name, hit, how=honest):
    given = {x["position"]: how(items.tokens_of(x)) for x in hits.hit_items(store, hit)}
    hits.submit(store, rules, workers.invite(store, name)["worker"], hit, given)


def work(store, rules, name, how=honest, count=1):
    """Do up to `count` HITs, and give the numbers of their items."""
    seen = []
    while count and (hit := take(store, rules, name)):
        answer(store, rules, name, hit, how)
        seen += [x["item"] for x in hits.hit_items(store, hit)]
        count -= 1
    return seen
