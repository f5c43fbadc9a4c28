"""One fetch: each account in turn, whatever happens to the others."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ...core.handles import EXAMPLES, normal_handle
from .budget import Budget
from .model import Account, OptedOut, Problem, Service, Stop, expected_form, now
from .queries import FetchStore
from .timeline import new_pages

T = TypeVar("T")


@dataclass
class Fetch:
    store: FetchStore
    say: Callable[[str], None]
    budget: Budget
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

    def named(self, service: Service, handles: list[str], wanted: int) -> None:
        """Fetch and follow the accounts that have these handles."""
        for handle, found in self._numbered(service.find(handles), len(handles)):
            if isinstance(found, Problem):
                self._fail(handle, None, found)
            elif self.store.is_forgotten(found.handle, found.user_id):
                self._leave_forgotten()
            else:
                known = self.store.followed.setdefault(found.user_id, found).progress
                found.progress = replace(known, wanted=wanted)
                self._read(service, found, recheck=False)

    def followed(self, service: Service) -> None:
        """Fetch what is new. Whoever has waited longest is first, as a budget may run out."""
        accounts = sorted(self.store.followed.values(), key=lambda account: account.read_at)
        for account in self._numbered(accounts, len(accounts)):
            self._read(service, account, recheck=True)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """However the body ends, what it fetched is kept."""
        try:
            yield
        except Stop as stop:
            self.stopped = str(stop)
        finally:
            self.store.save()

    def _numbered(self, accounts: Iterable[T], total: int) -> Iterator[T]:
        """By number: a handle in a team's server's logs would outlast `forget`."""
        for number, account in enumerate(accounts, 1):
            self.say(f"Fetching account {number:,} of {total:,}")
            yield account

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
