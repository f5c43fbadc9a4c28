"""Bluesky, Mastodon, and what holds for every service."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from prefect.blocks.system import Secret

from fieldmarks.flows.refresh import refresh as refresh_flow
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.core.handles import bare_name
from fieldmarks.tasks.ingest.fetching import http
from fieldmarks.tasks.ingest.fetching.mastodon import secret_name
from fieldmarks.tasks.ingest.fetching.queries import set_refresh_budget, unfollow
from fieldmarks.tasks.ingest.inbox import settled_files
from fieldmarks.tasks.ingest.readers.handle_file import listed_handles
from tests.ingest import servers
from tests.ingest.helpers import column, fetch, files_holding, refresh, rows, texts, write

pytestmark = pytest.mark.usefixtures("prefect_server")  # Tokens are looked for in Secret blocks.

IDS = {"x": "91", "bluesky": "did:plc:mara", "mastodon": "91"}
HIDDEN = [{"val": "!no-unauthenticated"}]
KINDS = "SELECT kind, text FROM tweets ORDER BY created_at"


def join(services, platform, posts=0):
    """Mara's server, id and handle on a platform."""
    server, name = (
        getattr(services, platform),
        "mara.bsky.social" if platform == "bluesky" else "mara",
    )
    server.join(IDS[platform], name, posts)
    return server, IDS[platform], f"mara@{server.host}" if platform == "mastodon" else name


@pytest.mark.parametrize("platform", IDS)
def test_fetches_that_break_off_anywhere_leave_no_gap(workspace, services, platform):
    rng = random.Random(platform)
    server, id, handle = join(services, platform, 130)
    set_refresh_budget(workspace, 10**6)
    for _ in range(3):
        start = len(server.requests) + rng.randint(3, 4)
        server.faults = dict.fromkeys(range(start, start + http.ATTEMPTS), (500, b"<h1>Oops"))
        fetch(workspace, platform, handle, limit=1000, budget=99)
        server.post(id, rng.randint(101, 220))
    server.faults = {}
    refresh(workspace, platform)
    assert sorted(int(text.split()[1]) for text in texts(workspace)) == [
        *range(1, server.clock + 1)
    ]


@pytest.mark.parametrize("platform", IDS)
def test_a_refresh_asks_only_for_what_is_new_and_follows_a_rename(workspace, services, platform):
    server, id, handle = join(services, platform, 300)
    fetch(workspace, platform, handle, limit=120, budget=9)
    server.accounts[id]["handle"] = "kiln.example"
    server.post(id, 2)
    server.requests.clear()
    set_refresh_budget(workspace, 9000)
    assert refresh(workspace, platform).store.tally["new"] == 2
    assert len(server.requests) <= 2 and len(texts(workspace)) == 122
    (renamed,) = column(workspace, "SELECT DISTINCT handle FROM tweets")
    assert renamed.startswith("kiln.example")
    assert unfollow(workspace, platform, [renamed]) == 1
    assert refresh(workspace, platform).fetched == 0


def test_one_name_on_three_platforms_is_three_users(workspace, services):
    for platform in IDS:
        fetch(workspace, platform, join(services, platform, 1)[2], budget=1)
    assert column(workspace, "SELECT platform FROM users") == ["bluesky", "mastodon", "x"]
    assert rows(workspace, "SELECT count(DISTINCT tweet_id) FROM tweets") == [(3,)]
    sent = {token for s in (services.bluesky, services.mastodon) for *_, token in s.requests}
    assert sent == {None}


@pytest.mark.parametrize("fault", ["drop", "hang", (502, b""), (200, b"<html>"), (429, {})])
def test_a_passing_fault_is_retried(workspace, services, monkeypatch, pauses, fault):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.5 if fault == "hang" else 30)
    server, _, handle = join(services, "bluesky", 3)
    server.faults = {2: fault}
    assert fetch(workspace, "bluesky", handle).fetched == 1
    assert pauses[0] == 1 and len(texts(workspace)) == 3


def test_retries_end_and_a_dead_host_is_given_up(workspace, services):
    services.bluesky.faults = dict.fromkeys(range(100), (503, b""))
    done = fetch(workspace, "bluesky", *(f"user{n}" for n in range(9)))
    assert len(done.failures) == 9
    assert len(services.bluesky.requests) == http.ATTEMPTS * http.FAILURES_IN_A_ROW


@pytest.mark.parametrize("body", [[], {"feed": 7}, {"feed": [], "cursor": "again"}])
def test_a_strange_answer_is_one_accounts_problem(workspace, services, body):
    server, _, handle = join(services, "bluesky", 1)
    server.faults = dict.fromkeys(range(2, 9), (200, body))
    (failure,) = fetch(workspace, "bluesky", handle).failures
    assert "expected form" in failure or "same page" in failure


def test_bluesky_reposts_pins_links_and_labels(workspace, services):
    server, did, handle = join(services, "bluesky")
    server.join("did:plc:tobi", "tobi.example")
    server.join("did:plc:shy", "shy.example", labels=HIDDEN)
    link = {"$type": "app.bsky.richtext.facet#link", "uri": "https://example.org/a-long-path"}
    facets = [{"index": {"byteStart": 8, "byteEnd": 27}, "features": [link]}]
    own = server.make_post(did, 1, text="🏺 é example.org/a-lo... &amp;", facets=facets)
    by = {"$type": "app.bsky.feed.defs#reasonRepost", "by": server.view(did)}
    server.posts[did] = [
        own | {"reason": {"$type": "app.bsky.feed.defs#reasonPin"}},
        server.make_post("did:plc:shy", 0) | {"reason": by | {"indexedAt": servers.moment(5)}},
        server.make_post("did:plc:tobi", 0) | {"reason": by | {"indexedAt": servers.moment(4)}},
        server.make_post(did, 3, reply={"parent": {}}, createdAt="2099-01-01T00:00:00Z"),
        server.make_post(did, 2, embed={"$type": "app.bsky.embed.recordWithMedia"}),
        own,
    ]
    done = fetch(workspace, "bluesky", "shy.example", "nobody", handle)
    assert rows(workspace, KINDS) == [
        ("original", "🏺 é https://example.org/a-long-path &amp;"),
        ("quote", "post 2"),
        ("reply", "post 3"),
        ("repost", "post 0"),
    ]
    assert column(workspace, "SELECT user_id FROM users") == [f"bluesky:{did}"]
    assert "opted out" in done.failures[0] and "not found" in done.failures[1]


def test_mastodon_html_boosts_warnings_and_visibility(workspace, services):
    server, id, handle = join(services, "mastodon")
    link = '<a href="#"><span class="invisible">https://</span><span>a.example/b</span></a>'
    server.post(id, content=f"<p>a &amp;lt; b<br>{link}</p><p><a>#<span>clay</span></a></p>")
    server.post(id, spoiler_text="Kilns", in_reply_to_id="S1")
    server.post(id, visibility="unlisted")
    server.post(id, content="", reblog=server.make_post(id, 0))
    server.post(id, reblog=server.make_post(id, 0) | {"account": {"noindex": True}})
    fetch(workspace, "mastodon", f"http://{server.host}/@mara")
    assert rows(workspace, KINDS) == [
        ("original", "a &lt; b\nhttps://a.example/b\n\n#clay"),
        ("reply", "Kilns\n\ntoot 2"),
        ("repost", "toot 0"),
    ]
    assert not any(handle in path for path, *_ in server.requests)


def test_mastodons_rate_limit_is_a_date(workspace, services, pauses):
    server, _, handle = join(services, "mastodon", 1)
    reset = (datetime.now(UTC) + timedelta(minutes=5)).isoformat()
    server.faults = {1: (429, {}, {"X-RateLimit-Reset": reset})}
    assert fetch(workspace, "mastodon", handle).fetched == 1
    assert pauses == [pytest.approx(300, abs=30)]


@pytest.mark.parametrize(
    ("platform", "flag"),
    [
        ("bluesky", {"labels": HIDDEN}),
        ("mastodon", {"noindex": True}),
        ("mastodon", {"indexable": False}),
    ],
)
def test_an_account_that_opts_out_later_is_removed(workspace, services, platform, flag):
    server, id, handle = join(services, platform, 3)
    fetch(workspace, platform, handle)
    server.accounts[id] |= flag
    assert "opted out" in refresh(workspace, platform).failures[0]
    assert rows(workspace, "FROM users") == texts(workspace) == []
    assert not refresh(workspace, platform).failures
    server.accounts[id] = {"handle": server.accounts[id]["handle"]}
    assert fetch(workspace, platform, handle).store.tally["new"] == 3


def test_a_mastodon_token_goes_only_to_its_own_server(workspace, services):
    server, _, handle = join(services, "mastodon", 90)
    Secret(value="invented").save(secret_name(server.host), overwrite=True)
    with servers.serving(servers.Mastodon()) as other:
        server.link_host, other.faults = other.host, {1: (401, {"error": "Log in"})}
        done = fetch(workspace, "mastodon", handle, f"tobi@{other.host}")
    Secret.delete(secret_name(server.host))
    assert {token for *_, token in server.requests} == {"Bearer invented"}
    assert [token for *_, token in other.requests] == [None]
    assert "wants a valid token" in done.failures[0] and len(texts(workspace)) == 90
    assert secret_name("a.b-c.org") != secret_name("a-b.c.org")


@pytest.mark.parametrize(
    "content",
    [
        "mara\n\n# a note\ntobi  # the other\n",
        "\ufeffmara, tobi",
        "Name;Handle\r\nMara Q;mara\r\nT;tobi",
        "Customer list\n\nName;Twitter handle;Note\nMara Q;mara;a #1 fan\n;;\nT;tobi;\n",
        "name|handle\nMara Q|mara\nT|tobi",
    ],
)
def test_files_of_handles(tmp_path, content):
    assert listed_handles(write(tmp_path / "handles", content)) == ["mara", "tobi"]


def test_an_account_with_a_columns_name_is_no_header(tmp_path):
    names = ["mara", "user", "@username", "tobi"]
    assert listed_handles(write(tmp_path / "handles", "\n".join(names))) == names


@pytest.mark.parametrize("title", ["", "Our customers\n"])
def test_a_table_with_no_column_of_handles_is_not_guessed_at(tmp_path, title):
    with pytest.raises(UserError, match="looks like a table"):
        listed_handles(write(tmp_path / "handles", title + "mara,potter\ntobi,diver\n"))


def test_the_command_and_then_the_daily_refresh(workspace, services, cli, published, tmp_path):
    server, id, _ = join(services, "x", 6)
    handles = write(tmp_path / "handles.txt", "mara\nnobody\n")
    done = cli("fetch", "x", handles, "--budget", "$1", "--refresh-budget", 1)
    assert "Estimated cost on X: $2.02" in done.stderr and "nobody: Could not" in done.stdout
    assert "account 2 of 2" in done.stderr and "`fieldmarks tag`" in done.stdout
    assert "such as 25" in cli("fetch", "x", "mara", "--budget", "1,5", check=False).stderr
    server.post(id, text="@tobi hello", referenced_tweets=[{"type": "replied_to", "id": "5"}])
    run = refresh_flow(workspace=workspace.root)
    assert run.counts["tweets fetched"] == 1
    assert published(workspace, "SELECT count(*) FROM tweets") == [(7,)]
    assert not files_holding(workspace, servers.TOKEN)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" @Mara ", "Mara"),
        ("https://bsky.app/profile/mara.example?ref=a", "mara.example"),
        ("social.example/@mara", "mara@social.example"),
        ("mastodon:social.example/7", "mastodon:social.example/7"),
    ],
)
def test_a_user_is_named_by_handle_link_or_id(typed, name):
    assert bare_name(typed) == name


def test_a_read_me_in_the_inbox_is_not_imported(tmp_path, monkeypatch):
    monkeypatch.setattr("fieldmarks.tasks.ingest.inbox.SETTLE_SECONDS", 0)
    files = [write(tmp_path / name, "a") for name in ("a.csv", "README.txt", "__MACOSX/a.csv")]
    assert settled_files(tmp_path) == files[:1]


def test_accounts_are_fetched_in_batches(services, workspace, monkeypatch):
    monkeypatch.setattr("fieldmarks.tasks.ingest.fetching.fetch.ACCOUNTS_PER_BATCH", 2)
    handles = [f"user{number}.example.org" for number in range(5)]
    for number, handle in enumerate(handles):
        services.bluesky.join(f"did:plc:{number}", handle, 3)
    done = fetch(workspace, "bluesky", *handles)
    assert (list(done.batches()), done.fetched, len(texts(workspace))) == ([0, 2, 4], 5, 15)
    assert refresh(workspace, "bluesky").fetched == 5
