"""Any history of runs gives the results of a run from scratch, and leaves nothing forgotten."""

import random
from datetime import date

import pytest

from fieldmarks.flows.aggregate_crowd import aggregate_crowd
from fieldmarks.flows.continue_labelling import continue_labelling
from fieldmarks.flows.forget import forget
from fieldmarks.flows.import_crowd import import_crowd
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.refresh import refresh
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.flows.unimport import unimport
from fieldmarks.tasks.annotation import items
from fieldmarks.tasks.annotation.rules import load_rules
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.workspace import Workspace
from tests.annotation import project
from tests.corpus import snapshot
from tests.db.helpers import command, holding, labels, tweets
from tests.ingest.helpers import write

USERS = ["ada_qx", "bo_qx", "cy_qx", "di_qx"]
TOPICS = ["pottery", "cycling", "chess", "diabetes", "sourdough", "kayaking"]
FIRST_ID = 1763493126518870101
OPTIONS = [{}, {"top": 2}, {"keep_sensitive": True}, {"since": date(2024, 3, 6)}]
CROWD = [
    "SELECT text, label FROM consensus ORDER BY ALL",
    "SELECT worker, round(agreement, 6), items FROM workers ORDER BY ALL",
    "SELECT item_id, worker, spans FROM crowd_answers WHERE status = 'answered' ORDER BY ALL",
]


def mark(number):
    """A word that only this tweet has."""
    return f"Zq{chr(97 + number)}vox"


def text(number):
    return f"{mark(number)} loves {TOPICS[number % 6]} and {TOPICS[number // 4]}"


class History:
    """Does things to a workspace, and keeps its own account of what should be left."""

    def __init__(self, workspace, folder, seed):
        self.workspace, self.root, self.folder = workspace, workspace.root, folder
        self.rng, self.files = random.Random(seed), 0
        self.imported, self.labelled = {}, {}  # The tweets' numbers in each file that stands.
        self.gone, self.barred, self.paused = set(), set(), set()
        self.options, self.block = {}, ""

    def new_path(self):
        self.files += 1
        return self.folder / f"{self.files}.csv"

    def tweets_file(self, numbers):
        rows = [f"{FIRST_ID + n},{USERS[n % 4]},2024-03-{n + 1:02},{text(n)}" for n in numbers]
        return tweets(self.new_path(), *rows)

    def labels_file(self, numbers, worker):
        return labels(self.new_path(), *((n, worker, text(n)) for n in numbers))

    def stored(self):
        return {n for numbers in self.imported.values() for n in numbers} - self.gone

    def import_tweets(self):
        path = self.tweets_file(numbers := self.rng.sample(range(20), 10))
        import_tweets([path], workspace=self.root)
        self.imported[path] = numbers
        self.gone |= {n for n in numbers if USERS[n % 4] in self.barred}

    def import_labels(self):
        path = self.labels_file(numbers := self.rng.sample(range(20), 8), f"w{self.files}")
        import_crowd([path], workspace=self.root)
        self.labelled[path] = numbers

    def fail(self):
        with pytest.raises(UserError, match="no tweets to tag"):
            tag_users([self.tweets_file(range(20))], 1, since=date.max, workspace=self.root)

    def unimport(self):
        if paths := [*self.imported][1:] + [*self.labelled][1:]:
            unimport([path := self.rng.choice(paths)], self.root)
            self.imported.pop(path, None), self.labelled.pop(path, None)

    def forget_user(self):
        forget([user := self.rng.choice(USERS[1:])], workspace=self.root)
        self.barred.add(user)
        self.gone |= {n for n in self.stored() if USERS[n % 4] == user}

    def forget_tweet(self):
        number = self.rng.choice(sorted(self.stored()))
        forget(tweets=[str(FIRST_ID + number)], workspace=self.root)
        self.gone.add(number)

    def set_up(self):
        self.options, self.block = self.rng.choice(OPTIONS), self.rng.choice(["", "chess"])
        write(self.root / "block.txt", self.block)
        tag_users(**self.options, workspace=self.root)
        assert command(self.workspace, "report") == command(self.workspace, "export") == 0

    def pause_or_resume(self):
        self.paused ^= {name := self.rng.choice(["ann", "bob"])}
        with open_store(self.workspace) as store:
            set_paused(store, name, name in self.paused)
        continue_labelling(self.root)

    def label_on_the_page(self, numbers):
        project.write_rules(self.workspace, label_budget=0)
        with open_store(self.workspace) as store:
            items.apply_rules(store, rules := load_rules(self.workspace))
            items.enqueue(store, [items.Tweet(None, text(n)) for n in numbers])
            for name in ("ann", "bob"):
                project.work(store, rules, name, lambda _: [project.Span(0, 1, "PER")], count=9)
                if name in self.paused:
                    set_paused(store, name, True)
        continue_labelling(self.root)


def set_paused(store, name, is_paused):
    project.set_state(store, name, "paused" if is_paused else "cleared")


# Each takes most of a minute. After changing how anything is stored, try more seeds.
@pytest.mark.parametrize("seed", range(1))
def test_any_history(workspace, tmp_path, published, prefect_server, seed):
    past = History(workspace, tmp_path, seed)
    past.import_tweets(), past.import_labels(), past.set_up()
    aggregate_crowd("weighted", workspace=past.root)
    past.label_on_the_page(on_page := range(4))
    steps = "import_tweets import_labels fail unimport forget_user forget_tweet set_up".split()
    for step in past.rng.sample([*steps, *steps[:4], "pause_or_resume"], 12):
        getattr(past, step)()
        if step.startswith(("forget", "import_")):
            assert holding(workspace, *map(mark, past.gone), *past.barred) == [], step
    refresh(past.root)

    anew = History(Workspace(tmp_path / "fresh"), tmp_path / "fresh-files", seed)
    write(anew.root / "block.txt", past.block)
    tag_users([anew.tweets_file(past.stored())], **past.options, workspace=anew.root)
    files = [
        anew.labels_file(set(numbers) - past.gone, f"w{int(path.stem) - 1}")
        for path, numbers in past.labelled.items()
    ]
    files += [anew.labels_file(set(on_page) - past.gone, x) for x in {"ann", "bob"} - past.paused]
    import_crowd(files, workspace=anew.root)
    aggregate_crowd("weighted", workspace=anew.root)
    assert snapshot(workspace) == snapshot(anew.workspace)
    for query in [*CROWD, "FROM similar_users ORDER BY ALL"]:
        assert published(workspace, query) == published(anew.workspace, query)
