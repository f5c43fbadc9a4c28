import csv
import gzip
import io
import json
import zipfile

import polars as pl
import pyarrow as pa
import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.ingest.readers import limits
from tests.ingest.helpers import SAMPLES, files_holding, json_lines, load, read, rows, v1, write

with (SAMPLES / "expected.csv").open(encoding="utf-8", newline="") as file:
    EXPECTED = list(csv.reader(file))[1:]


@pytest.mark.parametrize("name", sorted({row[0] for row in EXPECTED}))
def test_each_sample_reads_as_expected_and_every_record_is_counted(workspace, name):
    counts = load(workspace, SAMPLES / name).counts
    found = [("" if id.startswith("made:") else id, *rest) for id, *rest in rows(workspace)]
    assert sorted(found) == sorted(tuple(row[1:]) for row in EXPECTED if row[0] == name)
    records, _ = counts.pop("records read"), counts.pop("replies among them")
    assert records == sum(counts.values())


def test_only_the_tweets_of_an_archive_are_opened(workspace, tmp_path, monkeypatch):
    opened, real_open = set(), zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda z, entry: opened.add(entry.filename) or real_open(z, entry)
    )
    load(workspace, SAMPLES / "x_archive.zip")
    parts = "account tweets tweets-part1 note-tweet community-tweet"
    assert opened == {f"data/{part}.js" for part in parts.split()}
    assert not files_holding(workspace, "example.invalid")


def test_an_unzipped_archive_reads_like_the_zip_and_its_private_parts_are_refused(tmp_path):
    zipfile.ZipFile(SAMPLES / "x_archive.zip").extractall(tmp_path)
    write(tmp_path / "data" / "direct_messages_media" / "notes.csv", "author,text\nmara,private\n")
    assert read(tmp_path) == read(SAMPLES / "x_archive.zip")
    assert {tweet[1] for tweet in read(tmp_path / "data" / "tweets.js")[0]} == {"mara_kilnworks"}
    for part in ("like", "direct-messages", "deleted-tweets", "account"):
        with pytest.raises(UserError, match="never read"):
            read(tmp_path / "data" / f"{part}.js")


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


PACKINGS = {
    "as it is": bytes,
    "gz": gzip.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "gz in a zip": lambda data: zipped(inner=gzip.compress(data)),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
@pytest.mark.parametrize("name", ["twint.csv", "apify.json", "x_archive.zip"])
def test_content_is_recognised_whatever_the_name_or_packing(tmp_path, name, pack):
    packed = write(tmp_path / "download.txt", pack((SAMPLES / name).read_bytes()))
    assert read(packed) == read(SAMPLES / name)


def test_a_folder_may_hold_other_files(workspace, tmp_path):
    write(tmp_path / "in" / "deep" / "a.csv", "author,text\nmara,clay\n")
    write(tmp_path / "in" / "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    write(tmp_path / "in" / "README.txt", "Tweets\nCollected in May\n")
    write(tmp_path / "in" / "counts.csv", "day,total\n1,2\n")
    report = load(workspace, tmp_path / "in")
    assert [row[4] for row in rows(workspace)] == ["clay"]
    assert [note.startswith("Left out") for note in report.notes] == [True, True]


def test_a_page_with_a_retweet_and_its_original_is_one_tweet_by_one_user(workspace, tmp_path):
    retweet = {"id": "21", "author_id": "1", "text": "RT @tobi: saw a sea sl…"}
    page = {
        "data": [retweet | {"referenced_tweets": [{"type": "retweeted", "id": "20"}]}],
        "includes": {
            "users": [{"id": "2", "username": "tobi"}, {"id": "1", "username": "mara"}],
            "tweets": [{"id": "20", "author_id": "2", "text": "saw a sea slug"}],
        },
    }
    load(workspace, write(tmp_path / "page.json", json.dumps(page)))
    assert rows(workspace) == [("21", "mara", None, "repost", "saw a sea slug")]
    assert rows(workspace, "SELECT user_id, handle FROM users") == [("1", "mara")]


def test_one_file_may_mix_formats(tmp_path):
    names = ["snscrape.jsonl", "twarc2_pages.jsonl", "zeeschuimer.ndjson", "twarc2_flat.jsonl"]
    mixed = write(tmp_path / "all.jsonl", b"".join((SAMPLES / name).read_bytes() for name in names))
    apart = [tweet for name in names for tweet in read(SAMPLES / name)[0]]
    assert sorted(read(mixed)[0], key=str) == sorted(apart, key=str)


def test_a_key_that_is_rare_in_a_long_file_is_read(tmp_path):
    records = [v1(10**12 + n, 7, "mara", "cut…") for n in range(1000)]
    records[777]["extended_tweet"] = {"full_text": "cut no more"}
    tweets, _ = read(write(tmp_path / "stream.jsonl", json_lines(records)))
    assert tweets[777][4] == "cut no more"


def test_nested_and_typed_parquet_reads_like_its_json(tmp_path):
    source = SAMPLES / "snscrape.jsonl"
    table = pl.read_ndjson(source).with_columns(pl.col("date").str.to_datetime(time_zone="UTC"))
    table.with_columns(pl.col("date").dt.convert_time_zone("Asia/Tokyo")).write_parquet(
        tmp_path / "t.parquet"
    )
    assert read(tmp_path / "t.parquet") == read(source)


@pytest.mark.parametrize("format", ["csv", "parquet", "json"])
def test_tweets_are_exact_after_export_and_import(workspace, tmp_path, format):
    texts = {1700000000000000001: "one\ntwo", 1700000000000000002: "typed &amp;lt; on purpose"}
    records = [v1(id, 91, "mara", text) for id, text in texts.items()]
    load(workspace, write(tmp_path / "in.jsonl", json_lines(records)))
    rows(workspace, f"COPY tweets TO '{tmp_path}/out.{format}'")
    tweets, _ = read(tmp_path / f"out.{format}")
    assert sorted((tweet[0], tweet[4]) for tweet in tweets) == [
        ("1700000000000000001", "one\ntwo"),
        ("1700000000000000002", "typed &lt; on purpose"),
    ]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "wrap", [list, lambda tweets: {"n": 1, "tweets": tweets, "meta": {"a": []}}]
)
def test_a_document_may_be_larger_than_any_record(tmp_path, monkeypatch, wrap, indent):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(limits, "RECORD_BYTES", 3000)
    records = [v1(n, 7, "mara", f"é, 🏺 [{n}]") for n in range(1, 150)]
    path = write(tmp_path / "t.json", json.dumps(wrap(records), indent=indent, ensure_ascii=False))
    tweets, unreadable = read(path)
    assert ([tweet[4] for tweet in tweets], unreadable) == ([r["text"] for r in records], [])
