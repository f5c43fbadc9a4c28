"""A file as people really save it reads like a clean one, or gets a message that says why not."""

import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest

from fieldmarks.tasks.core.errors import UserError
from tests.ingest.helpers import json_lines, load, read, write

HEADER = ["tweet_id", "author", "created_at", "text"]
ROWS = [
    ["1700000000000000001", "mara", "2024-03-01 09:15:00", 'Café shut; my "best", mug’s gone'],
    ["1700000000000000002", "tobi", "2024-03-22 10:00:00", "#tides\nsecond, line"],
    ["1700000000000000003", "wren", "2024-04-05 18:30:00", "NA"],
]
CLEAN = ([(id, author, time, "original", text) for id, author, time, text in ROWS], [])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


TEXT_FILES = {
    **{f"separator {s!r}": as_csv(delimiter=s) for s in ",;\t|"},
    **{e: as_csv().encode(e) for e in ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"]},
    "Windows line ends": as_csv().replace("\n", "\r\n"),
    "old Mac line ends": as_csv().replace("\n", "\r"),
    "no last line end": as_csv().rstrip(),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "backslashed quotes": as_csv().replace('""', '\\"'),
    "title": as_csv([["Tweets", "", "", ""], [], ["Author", "A. Finch"], HEADER, *ROWS]),
    "sep line": "sep=;\n" + as_csv(delimiter=";"),
    "blank rows": as_csv([HEADER, [], ROWS[0], ["  "], ROWS[1], [""] * 4, ROWS[2], []]),
    "header in words": as_csv([["Tweet ID", " Screen Name", "CREATED AT ", "Full Text"], *ROWS]),
    "columns reversed": as_csv([row[::-1] for row in [HEADER, *ROWS]]),
    "index column": as_csv([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "separator after rows": as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "rows stop short": as_csv([[*HEADER, "likes", "is_retweet"], *ROWS]),
    "two files joined": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "guarded ids": as_csv([HEADER, *([f'="{id}"', f"@{a}", *r] for id, a, *r in ROWS)]),
    "decomposed accents": as_csv().replace("é", "e\u0301"),
    "bytes literals": as_csv([HEADER, *([*row[:3], repr(row[3].encode())] for row in ROWS)]),
    "JSON Lines": json_lines(RECORDS),
    "JSON Lines, UTF-16": json_lines(RECORDS).encode("utf-16"),
    "JSON Lines, blank lines": "\n" + json_lines(RECORDS).replace("\n", "\r\n \r\n"),
    "JSON Lines, commas": json_lines(RECORDS).replace("}\n", "},\n"),
    "JSON Lines, NaN": json_lines(record | {"score": float("nan")} for record in RECORDS),
    "JSON Lines, numbers": json_lines(r | {"tweet_id": int(r["tweet_id"])} for r in RECORDS),
    "JSON Lines, capitals": json_lines({k.upper(): v for k, v in r.items()} for r in RECORDS),
    "JSON Lines, nested": json_lines(r | {"author": {"username": r["author"]}} for r in RECORDS),
    "JSON list": json.dumps(RECORDS),
    "JSON list, indented": json.dumps(RECORDS, indent=2),
    "JSON list under a key": json.dumps({"count": 3, "tweets": RECORDS}, indent=1),
    "JSON objects in a row": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "JSON with no line ends": "".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("content", TEXT_FILES.values(), ids=TEXT_FILES)
def test_text_files(tmp_path, content):
    assert read(write(tmp_path / "tweets", content)) == CLEAN


def test_a_workbook_with_a_title_notes_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Text"])
    book.active.append(["Collected in May"])
    typed = [[None, id, author, datetime.fromisoformat(at), text] for id, author, at, text in ROWS]
    for part in (typed[:2], typed[2:]):
        sheet = book.create_sheet()
        for row in [["Export"], [], [None, *HEADER], [], *part]:
            sheet.append(row)
    book.save(tmp_path / "tweets.xlsx")
    assert read(tmp_path / "tweets.xlsx") == CLEAN


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-22T18:30:00Z",
        "2024-03-22T19:30:00.000+01:00",
        "2024-03-22 18:30:00 UTC",
        "2024-03-22 11:30:00 PDT",
        "Fri Mar 22 18:30:00 +0000 2024",
        "Fri, 22 Mar 2024 18:30:00 GMT",
        "Fri Mar 22 2024 20:30:00 GMT+0200 (Eastern European Time)",
        "22/03/2024 18:30",
        "3/22/24 6:30 PM",
        "22-03-24 18:30",
        "22.03.2024, 18:30:00",
        "2024/3/22 18:30",
        "Mar 22, 2024 · 6:30 PM UTC",
        "22 March 2024 at 18:30",
        "1711132200",
        "1711132200000",
        "45373.7708333333",
    ],
)
def test_date_spellings(tmp_path, spelling):
    path = write(tmp_path / "t.csv", as_csv([["user", "text", "date"], ["mara", "clay", spelling]]))
    assert read(path)[0][0][2] == "2024-03-22 18:30:00"


def test_date_and_time_in_two_columns(tmp_path):
    path = write(tmp_path / "t.csv", "user,text,date,time\nmara,clay,2024-03-22,18:30\n")
    assert read(path)[0][0][2] == "2024-03-22 18:30:00"


def test_an_ambiguous_date_order_is_asked_for(tmp_path):
    path = write(tmp_path / "t.csv", "user,text,date\nmara,a,01/01/2024\nmara,b,01/02/2024\n")
    with pytest.raises(UserError, match=r"'01/02/2024' on line 3 is ambiguous.*--date-order"):
        read(path)
    assert read(path, date_order="day-first")[0][1][2] == "2024-02-01 00:00:00"
    assert read(path, date_order="month-first")[0][1][2] == "2024-01-02 00:00:00"


def test_a_date_in_a_later_block_or_an_id_settles_the_order(tmp_path, monkeypatch):
    monkeypatch.setattr("fieldmarks.tasks.ingest.readers.limits.BLOCK_BYTES", 200)
    late = "user,text,date\n" + "mara,a,01/02/2024\n" * 30 + "mara,b,13/02/2024\n"
    assert read(write(tmp_path / "a.csv", late))[0][0][2] == "2024-02-01 00:00:00"
    by_id = "id,user,text,date\n1763493126518870021,mara,a,03/01/2024\n"
    assert read(write(tmp_path / "b.csv", by_id))[0][0][2] == "2024-03-01 00:00:00"


def test_a_tweet_with_an_unreadable_date_is_kept_and_reported(workspace, tmp_path):
    path = write(tmp_path / "t.csv", "user,text,date\nmara,a,2h\nmara,b,\nmara,c,Mar 22\n")
    assert [tweet[2] for tweet in read(path)[0]] == [None] * 3
    assert "2 dates could not be read" in load(workspace, path).notes[0]


def test_entities_are_decoded_once_and_links_are_left_alone(tmp_path):
    texts = ["&amp;lt; &gt;", "&amp;quot; &quot;&#39;&hellip;", "https://a.example/?x&copy=1 &#35;"]
    path = write(tmp_path / "t.csv", as_csv([["text"], *([text] for text in texts)]))
    decoded = ["&lt; >", "&quot; \"'…", "https://a.example/?x&copy=1 #"]
    assert [tweet[4] for tweet in read(path)[0]] == decoded


def test_columns_can_be_named(tmp_path):
    path = write(tmp_path / "t.csv", "nr,wer,text,was,wann\n7,mara,no,clay,2024-03-22\n")
    named = {"id_column": "nr", "author_column": "Wer", "text_column": "was", "date_column": "wann"}
    assert read(path, **named)[0] == [("7", "mara", "2024-03-22 00:00:00", "original", "clay")]
    with pytest.raises(UserError, match=r"no column 'who'.*nr, wer, text"):
        read(path, author_column="who")


def test_one_accounts_file_is_named_by_the_option_or_the_file(tmp_path):
    path = write(tmp_path / "mara_kiln.csv", "text,lang,likes\nclay,en,3\nglaze,en,4\n")
    assert {tweet[1] for tweet in read(path)[0]} == {"mara_kiln"}
    assert {tweet[1] for tweet in read(path, author="@wren")[0]} == {"wren"}


@pytest.mark.parametrize(
    "content", ["poster,text\nmara,clay\ntobi,crab\n", '{"poster": "mara", "text": "clay"}']
)
def test_authors_in_an_unknown_column_are_never_merged_into_one(tmp_path, content):
    with pytest.raises(UserError, match="--author-column 'poster'"):
        read(write(tmp_path / "t", content))


def test_another_encoding_can_be_named(tmp_path):
    path = write(tmp_path / "t.csv", "user,text\nmara,привет\n".encode("cp1251"))
    assert read(path, encoding="cp1251")[0][0][4] == "привет"
    with pytest.raises(UserError, match="'hex' is not an encoding"):
        read(path, encoding="hex")
