"""Followed accounts: how far each has been read, stored together with its tweets."""

import json
import time
from collections import Counter
from dataclasses import asdict, replace
from decimal import Decimal

import polars as pl

from ...core.whole_files import rewrite
from ...db.connection import connect, execute, frame, transaction
from ...db.forgotten_names import ForgottenNames
from ...workspace import Workspace
from ..queries import FETCHED, staging
from ..readers.batch import Batch
from ..readers.tidy import TWEET
from . import unkept
from .model import Account, Page, Progress, utc

SAVE_EVERY_SECONDS = 15.0
SIGHTING = TWEET.to_frame().select("author", "handle", "created_at").schema


def overview(workspace: Workspace) -> tuple[list[str], Decimal]:
    """The platforms with followed accounts, and the dollars that refreshes may still spend on X."""
    with connect(workspace) as db:
        platforms, dollars = frame(db, "ingest/fetching/overview").row(0)
    return platforms, dollars


def set_refresh_budget(workspace: Workspace, amount: int) -> None:
    with transaction(workspace) as db:
        execute(db, "ingest/fetching/set_budget", amount=amount)


def spend_refresh_budget(workspace: Workspace, left: int) -> None:
    """Also noted outside the draft: X has charged, whether or not the run is kept."""
    rewrite(workspace.budget_left, str(left))
    set_refresh_budget(workspace, left)


def charge_unkept_spending(workspace: Workspace) -> None:
    if workspace.budget_left.exists():
        set_refresh_budget(workspace, int(workspace.budget_left.read_text()))


def unfollow(workspace: Workspace, platform: str, handles: list[str]) -> int:
    with transaction(workspace) as db:
        return len(frame(db, "ingest/fetching/unfollow", platform=platform, handles=handles))


class FetchStore:
    """Gathers one platform's pages, and saves them with the progress that they represent."""

    def __init__(self, workspace: Workspace, platform: str) -> None:
        self.workspace, self.platform = workspace, platform
        with connect(workspace) as db:
            states = frame(db, "ingest/fetching/followed", platform=platform).rows()
            self.forgotten = ForgottenNames(db)
        self.followed = {user_id: _account(json.loads(state)) for user_id, state in states}
        self.tally: Counter[str] = Counter()
        self.read: set[str] = set()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.pages: dict[str, list[Page]] = {}
        self.states: dict[str, dict] = {}
        self.tried: list[tuple[str | None, str, str | None]] = []
        self.opted_out: list[str] = []
        self.saved_at = time.monotonic()

    def is_forgotten(self, handle: str, user_id: str = "") -> bool:
        return self.forgotten.has(user_id, f"{self.platform}:@{handle.lower()}")

    def resume(self, account: Account) -> None:
        """Take over whatever a run that was not kept had read of the account."""
        self.read.add(account.user_id)
        if found := unkept.waiting(self.workspace, account.user_id):
            state, page = found
            account.progress = replace(_account(state).progress, wanted=account.progress.wanted)
            self.add(account, page)

    def release(self) -> None:
        """Call it once the run has been kept."""
        unkept.release(self.workspace, self.read)

    def add(self, account: Account, page: Page | None = None) -> None:
        """The account's state is copied now, so that it never runs ahead of the pages saved."""
        if page:
            self.pages.setdefault(account.user_id, []).append(page)
        self.states[account.user_id] = asdict(account)
        if time.monotonic() - self.saved_at > SAVE_EVERY_SECONDS:
            self.save()

    def report(self, handle: str, user_id: str | None, problems: list[str]) -> None:
        """Replace the problems on record for an account."""
        self.tried += [(user_id, handle, None), *((user_id, handle, text) for text in problems)]

    def save(self) -> None:
        if not self.states and not self.tried:
            return
        for user_id, own in self.pages.items():
            unkept.put_aside(self.workspace, self.states[user_id], own)
        pages = [page for own in self.pages.values() for page in own]
        tweets = pl.concat([TWEET.to_frame(), *(page.tweets for page in pages)])
        seen = [(id, state["handle"], utc(state["seen_at"])) for id, state in self.states.items()]
        states = [(id, json.dumps(state)) for id, state in self.states.items()]
        with staging(self.workspace) as stage:
            stage.add(tweets, FETCHED, pl.DataFrame(seen, SIGHTING, orient="row"))
            stage.add_faults(Batch(superseded=[id for p in pages for id in p.superseded]))
            self.tally += stage.merge(withdrawn=self.opted_out)
            self.read.update(self.opted_out)
            execute(
                stage.db,
                "ingest/fetching/save",
                platform=self.platform,
                accounts_read=_texts(states, "user_id state"),
                tried=_texts(self.tried, "user_id handle problem"),
            )
        self._start_afresh()


def _texts(rows: list, columns: str) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(columns.split(), pl.String), orient="row")


def _account(state: dict) -> Account:
    return replace(Account(**state), progress=Progress(**state["progress"]))
