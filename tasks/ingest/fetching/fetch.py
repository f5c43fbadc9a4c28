"""One fetch: each account in turn, whatever happens to the others."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import takewhile

from ...core.handles import EXAMPLES, normal_handle
from .budget import Budget
from .model import Account, OptedOut, Problem, Service, Stop, expected_form, now
from .queries import FetchStore
from .timeline import new_pages

ACCOUNTS_PER_BATCH = 100  # As many as X looks up at once.


@dataclass
class Fetch:
    """`due` has handles to follow, `wanted` tweets back. With none wanted, it has followed ids."""

    store: FetchStore
    say: Callable[[str], None]
    budget: Budget
    wanted: int = 0
    due: list[str] = field(default_factory=list)
    service: Service | None = None
    fetched: int = 0
    failures: list[str] = field(default_factory=list)
    remarks: int = 0  # Problems that came beside an answer.
    stopped: str | None = None

    def allowed(self, typed: list[str]) -> list[str]:
        """The distinct handles that may be asked for."""
        platform, handles = self.store.platform, []
        for text in typed:
            if not (handle := normal_handle(platform, text)):
                self.failures.append(f"{text[:80]}: it is not a handle like {EXAMPLES[platform]}.")
            elif self.store.is_forgotten(handle):
                self._leave_forgotten()
            else:
                handles.append(handle)
        return list(dict.fromkeys(handles))

    def batches(self) -> Iterator[int]:
        """How many accounts come before each batch, until the fetch is stopped."""
        starts = range(0, len(self.due), ACCOUNTS_PER_BATCH)
        return takewhile(lambda _: not self.stopped, starts)

    def read_batch(self, service: Service, done: int) -> None:
        batch = self.due[done : done + ACCOUNTS_PER_BATCH]
        accounts = (
            service.find(batch) if self.wanted else ((x, self.store.followed[x]) for x in batch)
        )
        for number, (name, found) in enumerate(accounts, done + 1):
            # By number: a handle in a team's server's logs would outlast `forget`.
            self.say(f"Fetching account {number:,} of {len(self.due):,}")
            if isinstance(found, Problem):
                self._fail(name, None, found)
            elif not self.wanted:
                self._read(service, found, recheck=True)
            elif self.store.is_forgotten(found.handle, found.user_id):
                self._leave_forgotten()
            else:
                known = self.store.followed.setdefault(found.user_id, found).progress
                found.progress = replace(known, wanted=self.wanted)
                self._read(service, found, recheck=False)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """However the body ends, what it fetched is kept."""
        try:
            yield
        except Stop as stop:
            self.stopped = str(stop)
        finally:
            self.store.save()

    def _read(self, service: Service, account: Account, *, recheck: bool) -> None:
        remarks: list[str] = []
        try:
            if recheck:
                with expected_form():
                    account = replace(service.recheck(account), progress=account.progress)
            self.store.resume(account)
            for page in new_pages(service, account):
                remarks += page.problems
                self.store.add(account, page)
        except Problem as problem:
            self._fail(account.handle, account.user_id, problem)
        else:
            self.fetched += 1
            self.store.add(replace(account, read_at=now()))
        finally:
            self.remarks += len(remarks)
            self.store.report(account.handle, account.user_id, remarks)

    def _fail(self, handle: str, user_id: str | None, problem: Problem) -> None:
        if isinstance(problem, OptedOut):
            self.store.opted_out.append(problem.user_id)
        self.store.report(handle, user_id, [str(problem)])
        self.failures.append(f"{handle}: {problem}.")

    def _leave_forgotten(self) -> None:
        self.failures.append("An account that was forgotten is not fetched again.")
