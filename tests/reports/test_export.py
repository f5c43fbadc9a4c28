"""Exports, read back as other tools would read them."""

import csv
import hashlib
import re

import networkx as nx
import openpyxl
import polars as pl
import pytest

from fieldmarks.tasks.db.publish import publish
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.ingest.tasks import import_files
from fieldmarks.tasks.reports import queries, writers
from fieldmarks.tasks.reports.pseudonyms import without_names
from tests.corpus import day, timelines
from tests.reports.town import FORMULA, analyse, town_rows

TWEETS = "SELECT tweet_id, user_id, handle, created_at::VARCHAR, kind, text FROM tweets ORDER BY 1"
IDS = sorted(str(row["id"]) for row in town_rows())


def texts(folder, leave_out=()):
    paths = [path for path in folder.iterdir() if path.stem not in leave_out]
    return "\n".join(path.name + path.read_text(encoding="utf-8") for path in paths).lower()


def test_tweets_come_back_exactly_from_parquet(ask, town, workspace, published, tmp_path):
    ask("export", "--out", tmp_path / "out")
    workspace.scratch.mkdir(exist_ok=True)
    import_files.fn(workspace, [tmp_path / "out/tweets.parquet"], ImportOptions())
    publish(workspace)
    assert published(workspace, TWEETS) == published(town, TWEETS)


def test_csv_keeps_ids_and_disarms_formulas(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(queries, "PART_ROWS", 100)
    ask("export", "csv", "--out", tmp_path)
    with (tmp_path / "tweets.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["tweet_id"] for row in rows) == IDS
    assert "'" + FORMULA in [row["text"] for row in rows]
    assert not re.search("diabet|poker", texts(tmp_path, leave_out=["tweets"]))
    assert "France" in (tmp_path / "entities.csv").read_text(encoding="utf-8")


def test_every_way_to_start_a_formula_is_disarmed_and_numbers_are_not(tmp_path):
    cells = ["=1", "+1", "-1", "@A1", "\t=1", " =1"]
    writers.write_csv(iter([pl.DataFrame({"text": cells, "z": -1.5})]), tmp_path / "t.csv")
    assert pl.read_csv(tmp_path / "t.csv").rows() == [("'" + cell, -1.5) for cell in cells]


def test_a_workbook_has_text_ids_no_formula_and_every_row(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 150)
    ask("export", "xlsx", "--out", tmp_path)
    book = openpyxl.load_workbook(tmp_path / "fieldmarks.xlsx")
    rows = [row for name in ("tweets", "tweets 2", "tweets 3") for row in [*book[name].values][1:]]
    assert sorted(row[0] for row in rows) == IDS
    assert FORMULA.replace("\x07", " ") in [row[-1] for row in rows]
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_graphs_hold_what_the_views_hold(ask, town, published, tmp_path):
    ask("export", "gexf", "--out", tmp_path)
    ask("export", "gexf", "--words", "cook1", "--out", tmp_path)
    users = nx.read_gexf(tmp_path / "similar_users.gexf")
    edges = published(town, "SELECT user_id, other_id, similarity FROM similar_users ORDER BY ALL")
    assert sorted(users.edges(data="weight")) == edges
    assert users.nodes["x:@cook1"]["label"] == "cook1"
    assert "pizza" in users.nodes["x:@cook1"]["interests"]
    words = nx.read_gexf(tmp_path / "words-x-cook1.gexf")
    links = published(town, "SELECT word, other, tweets FROM word_graph(['x:@cook1'])")
    assert len(words.edges) == len(links) > 0
    assert all(words.edges[word, other]["weight"] == tweets for word, other, tweets in links)


@pytest.fixture
def crowded(own_town):
    """The town, where ten more users like chess, and nine of them like astronomy."""
    both = ["I love Chess", "We talked about chess and astronomy", "I love astronomy", "More chess"]
    fans = {f"fan{letter}": both for letter in "abcdefghi"} | {"fanj": ["I love CHESS"] * 2}
    rows = [row | {"created_at": day(n % 4)} for n, row in enumerate(timelines(**fans))]
    analyse(own_town, rows)
    return own_town


def test_pseudonyms_leave_only_what_ten_users_share(ask, crowded, published, tmp_path):
    for form in ("csv", "gexf"):
        ask("export", form, "--pseudonyms", "--out", tmp_path / "out", workspace=crowded)
    exported = texts(tmp_path / "out")
    telling = r"quillfeather|(rider|cook|coder)\d|fan[a-j]|1700000|i love|diabet|astronomy|pizza"
    assert not re.search(telling, exported)
    for name in ("cook1", "x:@cook1"):
        assert hashlib.sha256(name.encode()).hexdigest()[:16] not in exported

    tables = {path.stem: pl.read_csv(path) for path in (tmp_path / "out").glob("*.csv")}
    users, tags = tables.pop("users"), tables.pop("user_tags")
    assert users.columns == ["user_id", "handle", "community"]
    assert tags.columns == ["user_id", "handle", "method", "tag"]
    assert users["user_id"].is_sorted()
    [(fans,)] = published(
        crowded, "SELECT count(*) FROM user_tags WHERE key = 'chess' AND method = 'interests'"
    )
    assert tags.select("method", "tag").rows() == [("interests", "chess")] * fans
    assert users.drop_nulls().group_by("community").len()["len"].min() >= 10
    assert set(tables) == {"communities", "tags_by_month", "trends"}
    assert pl.concat(table["users"].cast(int) for table in tables.values()).min() >= 10
    graph = nx.read_gexf(tmp_path / "out/interests.gexf")
    assert set(graph["chess"]) == set(tags["user_id"])
    assert len(graph.edges) == fans


def test_pseudonyms_refuse_fingerprints_and_say_when_nothing_is_left(ask, tmp_path):
    for more in (["--tables", "similar_users"], ["gexf", "--words", "cook1"]):
        assert "who is who" in ask("export", *more, "--pseudonyms", fails=True)
    assert "holds none" in ask("export", "xlsx", "--pseudonyms", "--out", tmp_path)


def test_pseudonyms_last_and_belong_to_their_workspace(ask, town, own_town, tmp_path):
    def pseudonyms(workspace):
        ask("export", "--pseudonyms", "--tables", "users", "--out", out, workspace=workspace)
        return set(pl.read_parquet(out / "users.parquet")["user_id"])

    out = tmp_path / "out"
    before = pseudonyms(own_town)
    analyse(own_town, timelines(aaron=["I love chess"]))
    assert before < pseudonyms(own_town)
    assert before.isdisjoint(pseudonyms(town))
    key = own_town.private / "pseudonyms.key"
    assert key.stat().st_mode & 0o077 == 0
    assert key.read_bytes() not in own_town.results.read_bytes()


def test_a_part_of_ones_own_or_former_handle_is_left_out():
    names = [("1", "AdaFinchCode"), ("1", "oldwren.bsky.social"), ("2", "bo"), ("3", "cy")]
    tags = [("1", "Finch"), ("1", "#finchfans"), ("1", "wren"), ("1", "chess"), ("2", "Bo")]
    tags += [("2", "Finch"), ("2", "boats"), ("3", "Finch"), ("3", "Ada Finch Code")]
    handles = pl.DataFrame(names, ["user_id", "handle"], orient="row")
    table = pl.DataFrame(tags, ["user_id", "tag"], orient="row")
    left = without_names(table, handles).sort(pl.all())
    assert left.rows() == [("1", "chess"), ("2", "Finch"), ("2", "boats"), ("3", "Finch")]


def test_an_export_spares_other_files_and_never_mixes_names_with_pseudonyms(ask, tmp_path):
    (tmp_path / "tweets.csv").write_text("mine")
    assert "holds other files" in ask("export", "csv", "--out", tmp_path, fails=True)
    assert "tweets.csv" in ask("export", "--out", tmp_path / "tweets.csv", fails=True)
    assert (tmp_path / "tweets.csv").read_text() == "mine"
    ask("export", "--tables", "users", "--out", tmp_path / "out")
    assert "other files" in ask("export", "--pseudonyms", "--out", tmp_path / "out", fails=True)
    assert "leaves out tweets" in ask("export", "--pseudonyms", "--tables", "tweets", fails=True)
