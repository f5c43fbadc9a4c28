import random
import time

import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.ingest.fetching.queries import overview, set_refresh_budget
from tests.ingest import servers
from tests.ingest.helpers import column, fetch, load, refresh, rows, texts, write

PROBLEMS = "SELECT handle, problem FROM fetch_problems ORDER BY ALL"


@pytest.fixture
def x(services):
    return services.x


def test_short_and_empty_pages_are_followed_and_a_rerun_adds_nothing(workspace, x):
    x.join("91", "mara", 144)
    x.page_sizes = [44, 0, 100]
    assert fetch(workspace, "x", "@Mara", budget=5).store.tally["new"] == 144
    assert fetch(workspace, "x", "https://x.com/mara", budget=5).store.tally["new"] == 0
    assert x.requests[-1][1]["since_id"] == x.posts["91"][0]["id"]
    assert len(texts(workspace)) == 144


def test_an_error_beside_a_tweet_is_recorded_and_the_tweet_kept(workspace, x):
    x.join("91", "mara", 1)
    x.errors = [{"title": "Not Found Error", "detail": "Could not find tweet [5]."}]
    fetch(workspace, "x", "mara", budget=1)
    assert texts(workspace) == ["tweet 1"]
    assert rows(workspace, PROBLEMS) == [("mara", "Could not find tweet [5]")]


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_long_tweets_and_reposts_are_whole_in_either_vocabulary(workspace, x, word):
    x.join("91", "mara")
    x.word = word
    x.post("91", text="cut…", **{f"note_{word}": {"text": "clay &amp; more"}})
    repost = {f"referenced_{word}s": [{"type": "retweeted", "id": "5"}]}
    x.post("91", text="RT @tobi: saw a sea sl…", **repost)
    fetch(workspace, "x", "mara", budget=1)
    kept = [("mara", "original", "clay & more"), ("mara", "repost", "saw a sea slug")]
    assert rows(workspace, "SELECT handle, kind, text FROM tweets ORDER BY text") == kept


def test_missing_private_and_misspelt_accounts_do_not_stop_the_rest(workspace, x):
    x.join("91", "mara", 2)
    x.join("92", "tobi", 2, protected=True)
    done = fetch(workspace, "x", "nobody", "tobi", "not a handle", "mara", budget=9)
    assert (done.fetched, len(done.failures), len(texts(workspace))) == (1, 3, 2)
    assert [handle for handle, _ in rows(workspace, PROBLEMS)] == ["nobody", "tobi"]


def test_nothing_is_asked_without_a_budget(workspace, x):
    with pytest.raises(UserError, match=r"\$2\.02 for 2 × 200 tweets.*--budget"):
        fetch(workspace, "x", "mara", "tobi")
    assert x.requests == []


@pytest.mark.parametrize("seed", range(3))
def test_the_bill_never_passes_the_budget(workspace, x, seed):
    rng = random.Random(seed)
    references = [{"type": "quoted", "id": "5"}, {"type": "replied_to", "id": "6"}]
    for id in ("91", "92"):
        x.join(id, f"user{id}")
        for _ in range(150):
            x.post(id, referenced_tweets=references[: rng.randint(0, 2)])
    x.faults = {rng.randint(1, 6): "drop", rng.randint(1, 6): (503, b"")}
    budget = rng.randint(20, 250) / 100
    done = fetch(workspace, "x", "user91", "user92", budget=budget)
    assert 0 < x.bill <= done.budget.spent <= budget * 1000
    assert done.stopped == "the budget is spent"


def test_refreshes_spend_only_what_was_set_aside_for_them(workspace, x):
    x.join("91", "mara", 3)
    fetch(workspace, "x", "mara", budget=50)
    x.bill, x.accounts["91"]["handle"] = 0, "kiln"
    x.post("91", 100)
    assert refresh(workspace, "x").stopped and x.bill == 0
    set_refresh_budget(workspace, 300)
    for _ in range(3):
        refresh(workspace, "x")
    assert 0 < x.bill == 300 - overview(workspace)[1] * 1000
    assert rows(workspace, "SELECT user_id, handle FROM users") == [("91", "kiln")]
    set_refresh_budget(workspace, 5000)
    refresh(workspace, "x")
    assert len(texts(workspace)) == 103


@pytest.mark.parametrize(
    "answer",
    [
        (402, {"title": "CreditsDepleted"}),
        (403, {"title": "SpendCapReached"}),
        (429, {"type": "https://api.x.com/2/problems/usage-capped"}),
    ],
)
def test_running_out_of_credit_stops_at_once_and_keeps_what_came(workspace, x, pauses, answer):
    x.join("91", "mara", 150)
    x.faults = {3: answer}
    assert "used up" in fetch(workspace, "x", "mara", budget=9).stopped
    assert (len(x.requests), pauses, len(texts(workspace))) == (3, [], 100)


def test_a_rate_limit_is_waited_out(workspace, x, pauses):
    x.join("91", "mara", 3)
    x.faults = {2: (429, {}, {"x-rate-limit-reset": int(time.time()) + 600})}
    fetch(workspace, "x", "mara", budget=2)
    assert pauses == [pytest.approx(600, abs=30)]
    assert len(texts(workspace)) == 3


def test_a_refused_token_is_not_repeated_in_the_message(workspace, x, monkeypatch):
    monkeypatch.setenv("FIELDMARKS_X_TOKEN", "wrong-token")
    done = fetch(workspace, "x", "mara", budget=1)
    assert "refused the token" in done.stopped and "wrong-token" not in done.stopped


def test_a_redirect_does_not_take_the_token_elsewhere(workspace, x):
    with servers.serving(servers.X()) as other:
        x.faults = {1: (302, b"", {"Location": f"http://{other.host}/2/users/by"})}
        assert "redirects" in fetch(workspace, "x", "mara", budget=1).failures[0]
        assert other.requests == []


def test_a_fetched_account_is_the_user_whom_a_file_names(workspace, x, tmp_path):
    load(workspace, write(tmp_path / "t.csv", "author,text\nmara,clay\n"))
    x.join("91", "Mara", 1)
    fetch(workspace, "x", "mara", budget=1)
    assert column(workspace, "SELECT user_id || handle FROM tweets") == ["91Mara"] * 2
