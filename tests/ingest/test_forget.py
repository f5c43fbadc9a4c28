import sqlite3
import subprocess
from contextlib import closing

import pytest

from fieldmarks.app.cli import main
from fieldmarks.flows.forget import forget as forget_flow
from fieldmarks.flows.import_tweets import import_tweets
from fieldmarks.flows.tag_users import tag_users
from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.forgetting.request import forget
from tests.ingest.helpers import (
    column,
    fetch,
    files_holding,
    json_lines,
    load,
    refresh,
    rows,
    texts,
    v1,
    write,
)
from tests.serving import FIELDMARKS, serve, wait_for

ID = 1700000000000000001
RECORDS = [
    v1(ID, 910001, "mara_kiln", "I love my new celadon teapot"),
    v1(ID + 1, 910001, "mara_kiln", "The pottery wheel is in the studio"),
    v1(ID + 2, 920002, "tobi_tides", "We found an anemone on the beach"),
    v1(ID + 3, 930003, "wren_velo", "My bicycle needs a new chain for the race"),
]


@pytest.fixture
def tweets_file(tmp_path):
    return write(tmp_path / "tweets.jsonl", json_lines(RECORDS))


def everything(workspace):
    """Every value of every table, as text. Compression could hide a word from a byte search."""
    tables = column(workspace, "SELECT schema_name || '.' || table_name FROM duckdb_tables()")
    return str([rows(workspace, f"SELECT COLUMNS(*)::VARCHAR FROM {t}") for t in tables]).lower()


def test_a_user_goes_from_every_table_and_file(workspace, prefect_server, published, tmp_path):
    own = write(tmp_path / "Mara_Kiln.csv", "text,date\nA tenmoku glaze,\nbroken,,row\nkiln day,\n")
    tag_users([write(tmp_path / "t.jsonl", json_lines(RECORDS)), own], workspace=workspace.root)
    main(["--workspace", str(workspace.root), "report"])
    write(workspace.shards / "0" / "tweets.parquet", "celadon")
    assert "celadon" in everything(workspace)
    run = forget_flow(["@MARA_KILN"], workspace=workspace.root)
    assert (run.counts["users forgotten"], run.counts["tweets removed"]) == (1, 4)
    load(workspace, write(own, own.read_bytes() + b"more celadon,\n"))
    for trace in ("mara_kiln", "celadon", "tenmoku", str(ID), "'910001'"):
        assert trace not in everything(workspace)
        assert not files_holding(workspace, trace)
    assert "[forgotten].csv" in str(published(workspace, "SELECT inputs FROM runs"))
    tagged = published(workspace, "SELECT DISTINCT handle FROM user_tags ORDER BY 1")
    assert tagged == [("tobi_tides",), ("wren_velo",)]
    assert not (workspace.reports / "report.html").exists()


@pytest.mark.parametrize("name", ["910001", "https://x.com/mara_kiln"])
def test_a_user_does_not_come_back_by_handle_id_or_new_name(workspace, tweets_file, tmp_path, name):
    load(workspace, tweets_file)
    forget(workspace, [name], [])
    renamed = write(tmp_path / "b.jsonl", json_lines([v1(ID + 9, 910001, "kiln_two", "again")]))
    assert load(workspace, renamed).counts["left out as forgotten, deleted or edited"] == 1
    load(workspace, write(tmp_path / "a.csv", "user,text\nMara_Kiln,again\nkiln_two,again\n"))
    assert column(workspace, "SELECT handle FROM tweets") == ["tobi_tides", "wren_velo"]
    assert "kiln" not in everything(workspace)


def test_a_handle_forgotten_beforehand_is_kept_out(workspace, tweets_file):
    assert forget(workspace, ["mara_kiln"], []).unknown == {"mara_kiln": []}
    load(workspace, tweets_file)
    assert column(workspace, "SELECT handle FROM users") == ["tobi_tides", "wren_velo"]


def test_whoever_once_had_the_same_handle_stays(workspace, tmp_path):
    records = [
        v1(ID, 91, "mara", "a", 2),
        v1(ID + 1, 91, "kiln", "b", 3),
        v1(ID + 2, 92, "mara", "c", 4),
    ]
    load(workspace, write(tmp_path / "t.jsonl", json_lines(records)))
    forget(workspace, ["mara"], [])
    load(
        workspace, write(tmp_path / "u.jsonl", json_lines([*records, v1(ID + 3, 91, "kiln", "d")]))
    )
    assert texts(workspace) == ["a", "b", "d"]


def test_a_handle_that_two_users_have_is_not_guessed_at(workspace, tmp_path):
    records = [v1(ID, 91, "mara", "a"), v1(ID + 1, 92, "mara", "b")]
    load(workspace, write(tmp_path / "t.jsonl", json_lines(records)))
    with pytest.raises(UserError, match="91, 92"):
        forget(workspace, ["mara"], [])
    assert texts(workspace) == ["a", "b"]


def test_a_tweet_does_not_come_back_with_or_without_its_id(workspace, tweets_file, tmp_path, cli):
    load(workspace, tweets_file)
    cli("forget", ID + 2, "--tweet", f"https://x.com/mara_kiln/status/{ID}?s=20")
    again = write(tmp_path / "again.jsonl", json_lines(RECORDS))
    no_ids = write(tmp_path / "a.csv", f"user,text\nmara_kiln,{RECORDS[0]['text']}\n")
    assert "tweets added" in cli("import", again, no_ids).stdout
    assert texts(workspace) == sorted(record["text"] for record in RECORDS[1::2])
    assert column(workspace, "SELECT handle FROM users") == ["mara_kiln", "wren_velo"]


@pytest.mark.parametrize("order", [1, -1], ids=["notice last", "notice first"])
def test_a_delete_notice_works_whichever_file_comes_first(
    workspace, prefect_server, tweets_file, tmp_path, order
):
    notice = write(tmp_path / "n.jsonl", json_lines([{"delete": {"status": {"id_str": str(ID)}}}]))
    for path in [tweets_file, notice][::order]:
        import_tweets([path], workspace=workspace.root)
    assert len(texts(workspace)) == 3
    assert "celadon" not in everything(workspace) and not files_holding(workspace, "celadon")


def test_a_forgotten_account_is_not_fetched_again_even_renamed(workspace, services):
    server = services.bluesky
    server.join("did:plc:mara", "mara.example", 3)
    fetch(workspace, "bluesky", "mara.example")
    forget(workspace, ["mara.example"], [])
    server.requests.clear()
    refresh(workspace, "bluesky")
    fetch(workspace, "bluesky", "mara.example")
    assert server.requests == []
    server.accounts["did:plc:mara"]["handle"] = "kiln.example"
    fetch(workspace, "bluesky", "kiln.example")
    assert texts(workspace) == [] and "mara" not in everything(workspace)


def test_a_name_goes_from_prefects_history(workspace, services):
    home = workspace.prefect_home

    def stored(sql):
        with closing(sqlite3.connect(home / "prefect.db", timeout=60)) as history:
            return str(history.execute(sql).fetchall())

    def run(line):
        command = [FIELDMARKS, "--workspace", workspace.root, *line.split()]
        return subprocess.run(command, capture_output=True, text=True)

    services.x.join("77001", "quillon_q", protected=True)
    services.x.join("77002", "stays_here", 5)
    with serve(workspace.root):
        assert run("fetch x quillon_q stays_here --budget 5").returncode == 0
        assert "quillon_q" in run("fetch x quillon_q --budget 5").stderr
        # Logs and events are stored a few seconds late.
        late = ["SELECT message FROM log", "SELECT resource FROM events"]
        wait_for(lambda: all("quillon" in stored(sql) for sql in late))
        wait_for(lambda: "Failed" in stored("SELECT event FROM events"))
        said = run("forget quillon_q --tweet 1700000000000000777").stdout
    assert "Nothing here goes by quillon_q" in said
    for trace in (b"quillon", b"1700000000000000777"):
        assert not [path for path in home.glob("prefect.db*") if trace in path.read_bytes()]
    assert '["[forgotten]", "stays_here"]' in stored("SELECT parameters FROM flow_run")
