"""The real server, over HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

import httpx
import psutil
import pytest
from filelock import FileLock

from fieldmarks.app.cli import main
from fieldmarks.tasks.annotation.store import open_store
from fieldmarks.tasks.crowd.queries import add_labels
from fieldmarks.tasks.crowd.reading import Options, read_labels
from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.workspace import Workspace
from tests.annotation.project import honest, import_texts, texts, write_rules
from tests.annotation.serving import served

HTTP = httpx.Client(trust_env=False, timeout=30)


def ask(server, secret, path, body=None):
    headers = {"Authorization": f"Bearer {secret}"}
    method = "GET" if body is None else "POST"
    return HTTP.request(method, f"{server.address}/api/{path}", json=body, headers=headers)


def invite(server, name):
    return ask(server, server.owner_secret, "owner/workers", {"name": name}).json()["secret"]


def filled_in(step):
    answers = {x["position"]: honest([word for _, word in x["words"]]) for x in step["tweets"]}
    return {"hit": step["hit"], "answers": answers}


def do_hit(server, secret):
    step = ask(server, secret, "next", {}).json()
    ask(server, secret, "submit", filled_in(step)).raise_for_status()
    return step


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    migrate(workspace := Workspace(tmp_path_factory.mktemp("page") / "workspace"))
    import_texts(workspace, wren=texts(100))
    write_rules(workspace, study_hits=2, most_participants=2)
    return workspace


@pytest.fixture(scope="module")
def server(shared):
    with served(shared) as running:
        yield running
    assert running.process.returncode == 0


def test_it_listens_on_loopback_and_says_what_to_do(server):
    listening = [x for x in psutil.Process(server.process.pid).net_connections() if not x.raddr]
    assert [x.laddr.ip for x in listening] == ["127.0.0.1"]
    assert "100 tweets are waiting" in server.welcome
    assert "no gold items yet" in server.welcome


def test_it_says_when_gold_has_labels_that_the_page_lacks(workspace, tmp_path):
    import_texts(workspace, wren=texts(5))
    (gold := tmp_path / "gold.conll").write_text("Ada B-person\nrode O\n")
    add_labels(workspace, [read_labels(gold, Options(gold=True))])
    with served(workspace) as running:
        assert "labels that annotation.toml lacks: 1." in running.welcome


def test_each_secret_opens_only_its_own_views(server):
    worker = invite(server, "ann")
    study = ask(server, server.owner_secret, "owner/progress").json()["study_secret"]
    owners = {
        "owner/guide": None,
        "owner/progress": None,
        "owner/items?state=gold": None,
        "owner/items/1": {"kind": "gold", "spans": []},
        "owner/workers": {"name": "eve"},
        "owner/workers/1": {"paused": True},
    }
    workers = {"guide": None, "next": {}, "submit": {"hit": 1, "answers": {}}}
    for own, views in (
        (server.owner_secret, owners),
        (worker, workers),
        (study, {"join": {"participant": "p"}}),
    ):
        for secret in {server.owner_secret, worker, study, "guess"} - {own}:
            assert {ask(server, secret, *view).status_code for view in views.items()} == {401}


def test_a_hit_tells_nothing_of_gold_or_of_other_answers(server):
    ask(server, server.owner_secret, "owner/items/100", {"kind": "gold", "spans": [[0, 1, "PER"]]})
    do_hit(server, invite(server, "bo"))
    step = ask(server, invite(server, "cy"), "next", {}).json()
    assert set(step) == {"state", "hit", "tweets", "done", "goal"}
    assert [set(tweet) for tweet in step["tweets"]] == [{"position", "words"}] * 5


def test_simultaneous_submissions_count_once(server):
    secret = invite(server, "di")
    body = filled_in(ask(server, secret, "next", {}).json())
    before = ask(server, server.owner_secret, "owner/progress").json()["answers"]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: ask(server, secret, "submit", body), range(6)))
    assert {reply.status_code for reply in replies} == {200}
    assert ask(server, server.owner_secret, "owner/progress").json()["answers"] == before + 5


def test_a_study_ends_with_its_one_code_and_an_id_alone_does_not_reopen_it(server):
    study = ask(server, server.owner_secret, "owner/progress").json()["study_secret"]
    secret = ask(server, study, "join", {"participant": "5f3a", "from_prolific": True}).json()[
        "secret"
    ]
    assert all("completion_code" not in do_hit(server, secret) for _ in range(2))
    end = ask(server, secret, "next", {}).json()
    progress = ask(server, server.owner_secret, "owner/progress").json()
    code, listed = progress["completion_code"], progress["workers"][-1]
    assert (end["state"], end["completion_code"]) == ("finished", code)
    assert end["completion_url"] == f"https://app.prolific.com/submissions/complete?cc={code}"
    assert [listed[x] for x in ("name", "participant", "ending")] == [
        "participant-1",
        "5f3a",
        "goal",
    ]
    assert "already started" in ask(server, study, "join", {"participant": "5f3a"}).text
    second = ask(server, study, "join", {"participant": "second"}).json()["secret"]
    do_hit(server, second)
    ask(server, server.owner_secret, f"owner/workers/{listed['worker'] + 1}", {"paused": True})
    end = ask(server, second, "next", {}).json()
    assert (end["ending"], end["completion_code"], end["completion_url"]) == ("paused", code, None)
    assert "full" in ask(server, study, "join", {"participant": "third"}).text


@pytest.mark.parametrize(
    ("path", "content", "status"),
    [
        ("submit", b"{", 422),
        ("submit", b"\xff\xfe\x00", 400),
        ("submit", b"[" * 100_000, 400),
        ("submit", b'{"hit": 99999999999999999999, "answers": {}}', 422),
        ("submit", b'{"hit": 1, "answers": {"0": [[0, "x"]]}}', 422),
        ("submit", b'{"hit": 12345, "answers": {}}', 400),
        ("submit", b" " * 300_000, 413),
        ("owner/workers", b'{"name": " "}', 400),
        ("owner/workers", b'{"name": "\\u001b[2J\\ud800"}', 400),
        ("owner/items/12345", b'{"kind": "gold", "spans": []}', 400),
        ("owner/items/1", b'{"spans": []}', 422),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_plain_refusal(server, path, content, status):
    secret = server.owner_secret if path.startswith("owner") else invite(server, uuid4().hex)
    headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
    reply = HTTP.post(f"{server.address}/api/{path}", content=content, headers=headers)
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_pages_allow_only_their_own_assets_and_there_are_no_api_docs(server):
    assert "default-src 'self'" in HTTP.get(server.address).headers["content-security-policy"]
    for path in "docs", "redoc", "openapi.json":
        assert HTTP.get(f"{server.address}/{path}").status_code == 404


def test_a_second_server_and_an_empty_workspace_are_refused(server, shared, workspace, capsys):
    for folder, message in (shared, "served already"), (workspace, "fieldmarks import FILE"):
        assert main(["crowd", "serve", "--port", "0", "--workspace", str(folder.root)]) == 1
        assert message in capsys.readouterr().err


def test_answers_survive_a_kill_and_the_page_restarts_while_a_flow_runs(workspace):
    import_texts(workspace, wren=texts(250))

    def label_until_killed(secret):
        with suppress(httpx.TransportError):
            while True:
                acknowledged.append(do_hit(first, secret)["hit"])
                if len(acknowledged) >= 20:
                    first.process.kill()

    acknowledged = []
    with served(workspace) as first, ThreadPoolExecutor(4) as pool:
        secrets = [invite(first, name) for name in "abcd"]
        children = psutil.Process(first.process.pid).children()
        list(pool.map(label_until_killed, secrets))
    with FileLock(workspace.lock), served(workspace, "--new-secrets") as second:
        acknowledged.append(do_hit(second, secrets[0])["hit"])
        assert ask(second, first.owner_secret, "owner/progress").status_code == 401
    with open_store(workspace) as store:
        sql = "SELECT hit, count(*) FROM slots JOIN answers USING (item, worker) GROUP BY hit"
        stored = dict(map(tuple, store.rows(sql)))
    assert set(acknowledged) <= set(stored)
    assert set(stored.values()) == {5}
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
