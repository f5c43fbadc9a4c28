"""Reading a timeline so that it can be left at any page, and taken up again with no gap."""

from collections.abc import Iterator
from dataclasses import replace

from .model import Account, Page, Problem, Service, expected_form

CATCH_UP_PAGE = 100
MOST_PAGES = 500  # In one go: a server that never says "no more" must not hold a run for ever.


def new_pages(service: Service, account: Account) -> Iterator[Page]:
    """What is new, then older tweets to the depth wanted. `account.progress` covers each page."""
    for count, page in enumerate(_pages(service, account), 1):
        yield page
        if count == MOST_PAGES:
            raise Problem(f"it has over {MOST_PAGES} pages to read. The next fetch goes on")


def _pages(service: Service, account: Account) -> Iterator[Page]:
    if account.progress.gap:
        yield from _catch_up(service, account)
    if account.progress.newest:
        yield from _catch_up(service, account)
    yield from _go_back(service, account)


def _catch_up(service: Service, account: Account) -> Iterator[Page]:
    """The mark moves only after the last page: until then, what lies between is unread."""
    while True:
        progress = account.progress
        page = _page(service, account, progress.newest, progress.gap, CATCH_UP_PAGE)
        top = progress.top or page.newest
        if page.cursor:
            account.progress = replace(progress, top=top, gap=page.cursor)
        else:
            account.progress = replace(progress, newest=top or progress.newest, top=None, gap=None)
        yield page
        if not page.cursor:
            return


def _go_back(service: Service, account: Account) -> Iterator[Page]:
    progress = account.progress
    more = bool(progress.older or not progress.newest)
    while more and progress.depth < progress.wanted:
        page = _page(service, account, None, progress.older, progress.wanted - progress.depth)
        account.progress = progress = replace(
            progress,
            depth=progress.depth + page.size,
            newest=progress.newest or page.newest,
            older=page.cursor,
        )
        yield page
        more = bool(page.cursor)


def _page(
    service: Service, account: Account, since: str | None, cursor: str | None, size: int
) -> Page:
    with expected_form():
        page = service.page(account, since, cursor, size)
    if cursor and page.cursor == cursor:
        raise Problem("the service sends the same page again and again")
    return page
