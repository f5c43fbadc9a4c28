"""Broken records, broken files and limits."""

import csv
import gzip
import io
import json
import random

import polars as pl
import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.core.text_file import read_text
from fieldmarks.tasks.ingest.readers import limits
from tests.ingest.helpers import json_lines, load, read, rows, v1, write
from tests.ingest.test_formats import zipped

GOOD = "author,text\nmara,clay\n"


def test_broken_rows_are_kept_aside_with_their_lines(workspace, tmp_path):
    lines = [
        "id,author,text",
        '1,mara,"two',
        'lines"',
        "2,mara,one, too many",
        '3,tobi,"never closed',
        '4,tobi,a 5" nail',
        '5,wren,"Hi" she said',
        "6,,nobody's",
        "7,wren",
        '8,wren,"last, one"',
    ]
    path = write(tmp_path / "t.csv", "\n".join(lines))
    load(workspace, path)
    kept = ["two\nlines", 'a 5" nail', '"Hi" she said', "last, one"]
    assert [row[4] for row in rows(workspace)] == kept
    assert rows(workspace, "SELECT file, line, reason FROM unreadable_records ORDER BY line") == [
        (str(path), 4, "it has 4 cells, and the header has 3"),
        (str(path), 5, "a quote is never closed"),
        (str(path), 8, "it has no author"),
        (str(path), 9, "it has 2 cells, and the header has 3"),
    ]


@pytest.mark.parametrize("seed", range(8))
def test_any_csv_reads_as_it_was_written_wherever_the_blocks_end(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(limits, "BLOCK_BYTES", rng.randint(300, 900))
    monkeypatch.setattr(limits, "QUOTED_ROW_BYTES", 150)
    out, texts, broken = io.StringIO(), [], []
    writer = csv.writer(
        out, delimiter=rng.choice(",;\t|"), lineterminator=rng.choice(["\n", "\r\n"])
    )
    writer.writerow(["author", "text", "notes"])
    for number in range(80):
        text = "a" + "".join(rng.choices('xé🚲,;\t|"\n #\\', k=rng.randint(0, 12))) + "z"
        if rng.random() < 0.1:
            broken.append(out.getvalue().count("\n") + 1)
            writer.writerow(rng.choice([["", text, ""], ["u", text, "", "extra"]]))
        else:
            texts.append(text)
            writer.writerow([f"u{number}", text, rng.choice(["", "on\ntwo lines"])])
    tweets, unreadable = read(write(tmp_path / "t.csv", out.getvalue()))
    assert [tweet[4] for tweet in tweets] == texts
    assert [line for line, _ in unreadable] == broken


def test_broken_json_lines_are_kept_aside_with_their_lines(tmp_path):
    good = json.dumps({"user": "mara", "text": "clay 🏺"}, ensure_ascii=False)
    deep = '{"user": "mara", "text": "x", "n": ' + "[" * 5000 + "]" * 5000 + "}"
    lines = [good[9:], good, "", '{"user": "mara", "text":', "[1]", good, '{"text": "a"}', deep]
    content = "\n".join([*lines, good]).encode()[:-4]  # Cut inside the emoji.
    tweets, unreadable = read(write(tmp_path / "t.jsonl", content))
    assert [tweet[4] for tweet in tweets] == ["clay 🏺"] * 2
    assert [line for line, _ in unreadable] == [1, 4, 5, 7, 8, 9]
    assert "nested over 1,000 levels" in dict(unreadable)[8]


def test_a_broken_record_in_an_indented_list_loses_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 300)
    records = [v1(n, 7, "mara", f"tweet {n}") for n in range(1, 10)]
    text = json.dumps(records, indent=2).replace('"tweet 4"', '"tweet 4')
    tweets, unreadable = read(write(tmp_path / "t.json", text))
    assert [tweet[0] for tweet in tweets] == list("12356789")
    assert [line for line, _ in unreadable] == [text[: text.index('"4"')].count("\n")]


def test_bytes_outside_the_encoding_lose_only_their_row(tmp_path):
    path = write(tmp_path / "t.csv", "author,text\nmara,café\n".encode() + b"tobi,caf\xe9\n")
    tweets, unreadable = read(path, encoding="utf-8")
    assert [tweet[4] for tweet in tweets] == ["café"]
    assert unreadable == [(3, "it is not in the file's encoding (name another with --encoding)")]


@pytest.mark.parametrize("reader", [read, read_text])
def test_one_stray_byte_does_not_garble_a_files_other_letters(tmp_path, reader):
    path = write(tmp_path / "t.csv", "author,text\nmara,Tromsø ☕\n".encode() + b"tobi,caf\xe9 x\n")
    with pytest.raises(UserError, match=r"t\.csv: it is mostly UTF-8, but line 3"):
        reader(path)
    # In Windows-1252, the bytes of ß“ happen to be valid UTF-8.
    text = "„groß“ und schön"
    assert text in str(reader(write(path, f"author,text\nmara,{text}\n".encode("cp1252"))))


def test_a_typed_file_may_have_its_first_accent_after_a_megabyte(tmp_path):
    plain = b"plain words\n" * 100_000
    assert read_text(write(tmp_path / "a", plain + "é".encode())).endswith("é")
    with pytest.raises(UserError, match="line 100,001 has a character that is not utf-8"):
        read_text(write(tmp_path / "a", plain + b"\xe9 a"))


def parquet():
    pl.DataFrame({"author": ["mara"], "text": ["clay"]}).write_parquet(out := io.BytesIO())
    return out.getvalue()


REFUSED = {
    "it is empty": b"",
    "it holds no tweets": "author,text\n",
    "The columns are: a, b": "a,b\n1,2\n",
    "The columns are: a": '{"a": 1}',
    "2 of its 3 records could not be read": GOOD + "x\ny\n",
    "line 1: it is not valid JSON": '[{"user": "a", "text": "b" "c"}, {"user": "a", "text": "d"}]',
    "damaged or cut short": gzip.compress(GOOD.encode() * 500)[:-30],
    "is damaged": zipped(a=GOOD)[:-30],
    "it is damaged": parquet()[:-20],
    "is damaged or": b"PAR1" + bytes(200) + parquet()[204:],
    "it is damaged or": zipped(**{"xl/workbook.xml": "<"}),
    "holds no files": zipped(),
    "not a kind of file": bytes(range(256)) * 9,
    "Save it as .xlsx": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "a line is over 16 MB": gzip.compress(GOOD.encode() + b"x" * 17_000_000, 1),
    "over 2,000 columns": "text" + ",c" * 2000 + "\n",
    "packed more than 3 deep": zipped(a=zipped(a=zipped(a=zipped(a=GOOD)))),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_gets_a_message_and_changes_nothing(workspace, tmp_path, message):
    good, bad = write(tmp_path / "good.csv", GOOD), write(tmp_path / "bad", REFUSED[message])
    with pytest.raises(UserError, match=f"bad.*{message}"):
        load(workspace, good, bad)
    assert rows(workspace, "SELECT text FROM tweets UNION ALL SELECT file FROM imports") == []


def in_small_parts(data):
    return zipped(**dict.fromkeys(map(str, range(12)), gzip.compress(data[:400_000])))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data), in_small_parts])
def test_a_file_that_unpacks_too_far_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 100_000)
    with pytest.raises(UserError, match="over 200 times its size"):
        read(write(tmp_path / "t", pack(GOOD.encode() + b"mara,clay\n" * 200_000)))


def test_an_overlong_text_is_kept_aside(tmp_path):
    records = [{"user": "mara", "text": "é" * size} for size in (100_000, 100_001)]
    tweets, unreadable = read(write(tmp_path / "t.jsonl", json_lines(records)))
    assert (len(tweets), unreadable) == (1, [(2, "its text is over 100,000 characters")])
