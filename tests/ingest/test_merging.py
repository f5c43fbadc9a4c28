"""Copies of a tweet, names of a user, and the order of rows and files."""

import random

import pytest

from fieldmarks.tasks.db.migrations import migrate
from fieldmarks.tasks.workspace import Workspace
from tests.ingest.helpers import SAMPLES, column, json_lines, load, rows, v1, write

ID = 1700000000000000001
USERS = "SELECT user_id, handle FROM users ORDER BY ALL"


def test_importing_a_file_again_adds_nothing(workspace, tmp_path):
    path = SAMPLES / "kaggle_no_ids.csv"
    load(workspace, path)
    first = rows(workspace)
    again = load(workspace, path).counts
    copy = load(workspace, write(tmp_path / "copy.csv", path.read_bytes() + b"\n")).counts
    assert (again["tweets added"], again["duplicates"], again["files already imported"]) == (
        0,
        4,
        1,
    )
    assert (copy["tweets added"], copy["duplicates"]) == (0, 4)
    assert rows(workspace) == first


def test_a_handle_and_an_account_id_are_one_user_who_keeps_their_tags(workspace, tmp_path):
    load(workspace, write(tmp_path / "a.csv", "author,text\nMARA,clay\n"))
    rows(workspace, "INSERT INTO user_stems VALUES ('x:@mara', 'clai', 'clay', 1)")
    load(workspace, write(tmp_path / "b.jsonl", json_lines([v1(ID, 91, "mara", "glaze")])))
    assert rows(workspace, USERS) == [("91", "mara")]
    assert column(workspace, "SELECT user_id FROM tweets") == ["91", "91"]
    assert column(workspace, "SELECT user_id FROM user_stems") == ["91"]


def test_a_renamed_account_is_one_user_and_a_reused_handle_is_two(workspace, tmp_path):
    records = [
        v1(ID, 91, "mara", "a", 2),
        v1(ID + 1, 91, "kiln", "b", 3),
        v1(ID + 2, 92, "mara", "c", 4),
    ]
    load(workspace, write(tmp_path / "t.jsonl", json_lines(records)))
    assert rows(workspace, USERS) == [("91", "kiln"), ("92", "mara")]
    assert [row[1] for row in rows(workspace)] == ["kiln", "kiln", "mara"]


def test_the_full_text_replaces_a_cut_copy(workspace, tmp_path):
    cut = v1(ID, 91, "mara", "RT @tobi: saw a sea sl… https://t.co/abc")
    full = cut | {"retweeted_status": {"id_str": "5", "full_text": "saw a sea slug"}}
    for number, record in enumerate([cut, full, cut]):
        load(workspace, write(tmp_path / f"{number}.jsonl", json_lines([record])))
    assert [row[3:] for row in rows(workspace)] == [("repost", "saw a sea slug")]


@pytest.mark.parametrize("id", ["1", "1.7E+18", "1,70000E+18", "1700000000000000000"])
def test_a_row_number_or_a_ruined_id_never_merges_two_tweets(workspace, tmp_path, id):
    a = write(tmp_path / "a.csv", f"id;author;text\n{id};mara;clay\n{id};mara;glaze\n")
    b = write(tmp_path / "b.csv", f"id;author;text\n{id};tobi;clay\n{id};mara;glaze\n")
    load(workspace, a)
    load(workspace, b)
    assert column(workspace, "SELECT handle || text FROM tweets") == [
        "maraclay",
        "maraglaze",
        "tobiclay",
    ]
    assert len({row[0] for row in rows(workspace)}) == 3


def test_each_files_own_numbering_of_users_joins_nobody(workspace, tmp_path):
    files = [
        write(tmp_path / f"{n}.csv", f"user_id,user,text\n1,{n},hi\n") for n in ("mara", "tobi")
    ]
    load(workspace, *files)
    assert [handle for _, handle in rows(workspace, USERS)] == ["mara", "tobi"]


def test_a_copy_that_lost_its_id_is_a_duplicate(workspace, tmp_path):
    load(
        workspace,
        write(tmp_path / "a.csv", "id,user,date,text\n1.7E+18,mara,2021-06-01 06:00,clay"),
    )
    load(workspace, write(tmp_path / "b.jsonl", json_lines([v1(ID, 91, "mara", "clay")])))
    assert column(workspace, "SELECT tweet_id FROM tweets") == [str(ID)]


def random_record(rng):
    """Few ids, authors and texts, so that copies disagree in every way."""
    account, number = rng.randint(91, 93), rng.randint(0, 7)
    handle = rng.choice([f"old{account}", f"New{account}", f"new{account}"])
    text = rng.choice(
        [f"tweet {number}", f"tweet {number} in fu…", f"RT @a: tweet {number} in full"]
    )
    day = rng.randint(2, 9)
    if rng.random() < 0.5:
        return v1(ID + number, account, handle, text, day)
    id = rng.choice([str(ID + number), str(number), None])
    return {"id": id, "author": handle, "text": text, "date": f"2021-06-0{day} 06:00:00"}


@pytest.mark.parametrize("seed", range(2))
def test_neither_the_order_of_rows_nor_of_files_matters(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("fieldmarks.tasks.ingest.queries.REPEATS_AT_A_TIME", 6)
    rng = random.Random(seed)
    records = [random_record(rng) for _ in range(45)]
    results = []
    for parts in (1, 3):
        rng.shuffle(records)
        migrate(workspace := Workspace(tmp_path / f"workspace{parts}"))
        for part in range(parts):
            load(workspace, write(tmp_path / "t.jsonl", json_lines(records[part::parts])))
        tweets = rows(workspace, "SELECT * REPLACE (epoch(created_at) AS created_at) FROM tweets")
        results.append((sorted(tweets), rows(workspace, USERS)))
        assert len({tweet[0] for tweet in tweets}) == len(tweets)
    assert results[0] == results[1]
