import csv

import numpy as np
import openpyxl
import pytest

from fieldmarks.app.cli import main
from fieldmarks.tasks.judging.precision import interval, kappa, score_users
from tests.corpus import example_rows, tag


@pytest.fixture
def study(workspace, tmp_path):
    tag(workspace, example_rows())
    peer = tmp_path / "peer.csv"
    peer.write_text("Handle;Rank;Tag\n@ada_finchcode;1;=1+1\nada_finchcode;2;PYTHON\n")
    arguments = ["judge", "sample", tmp_path / "study", "--users", 9, "--tags", peer]
    assert main([*map(str, arguments), "--workspace", str(workspace.root)]) == 0
    return tmp_path / "study"


def sheet(study):
    with (study / "sheet.csv").open(encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_the_sheet_is_blind_pooled_and_inert(study):
    header, *rows = sheet(study)
    assert header == ["item", "handle", "tag", "right"]
    tags = [tag for _, handle, tag, _ in rows if handle == "ada_finchcode"]
    assert (tags.count("python"), "'=1+1" in tags, tags != sorted(tags)) == (1, True, True)
    assert "Chess tonight" in (study / "tweets.txt").read_text()


def test_sheets_are_read_back_as_spreadsheets_save_them(study, capsys):
    header, *rows = sheet(study)
    first = [",".join([*row[:3], "y" if row[2] == "python" else "n"]) for row in rows]
    second = [";".join([*row[:3], " Yes" if row[2] == "python" else "0"]) for row in rows[::-1]]
    (study / "a.csv").write_text("\n".join([",".join(header), *first]))
    (study / "b.csv").write_text("\r\n".join(["Sheet", ";".join(header), *second, ";;;"]), "utf-16")
    assert main(["judge", "score", str(study), str(study / "a.csv"), str(study / "b.csv")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[-1].endswith(": 1.00")
    assert next(line for line in lines if line.startswith("peer")).count("50.0 (") == 3

    (study / "a.csv").write_text("\n".join([",".join(header), first[0][:-1] + "maybe"]))
    assert main(["judge", "score", str(study), str(study / "a.csv")]) == 1
    assert "a.csv, line 2" in capsys.readouterr().err


def test_a_sheet_may_be_a_workbook_and_mistakes_are_named(study, workspace, tmp_path, capsys):
    book, (header, *rows) = openpyxl.Workbook(), sheet(study)
    for row in [header, *([int(row[0]), *row[1:3], True] for row in rows)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert main(["judge", "score", str(study), str(tmp_path / "a.xlsx")]) == 0
    assert "100.0" in capsys.readouterr().out

    (tmp_path / "zero.csv").write_text("handle,rank,tag\nada_finchcode,0,chess\n")
    sample = ["sample", tmp_path / "other", "--workspace", workspace.root]
    for arguments, message in [
        (["score", tmp_path], "has no key.json"),
        ([*sample, "--tags", tmp_path / "zero.csv"], "ranks count from 1"),
        ([*sample, "--handles", "ada_finchcode", "ghost"], "No user 'ghost'"),
    ]:
        assert main(["judge", *map(str, arguments)]) == 1
        assert message in capsys.readouterr().err


def test_a_missing_tag_is_wrong_only_for_a_user_with_fifty_tweets():
    users = [{"user_id": "a", "usable_tweets": 50}, {"user_id": "b", "usable_tweets": 49}]
    items = [{"user_id": user, "ranks": [("m", rank)]} for user in "ab" for rank in (1, 2)]
    verdicts = np.array([[1, 1, 1, 0], [1, 0, 1, np.nan]])
    precision = score_users(users, items, verdicts).precision["m"]
    assert precision.tolist() == [[1, 0.5, 0.3, 0.15], [1, 0.5, 0.5, 0.5]]


def test_kappa_matches_a_worked_example():
    # Agreement is 35/50, and 0.5 * 0.6 + 0.5 * 0.4 by chance.
    pairs = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0], [np.nan, 1]], [20, 5, 10, 15, 3], axis=0)
    assert kappa(*pairs.T) == pytest.approx(0.4)


def test_intervals_match_the_normal_ones_on_many_users():
    values = np.random.default_rng(1).random(400)
    margin = 1.96 * values.std() / 20
    expected = values.mean(), values.mean() - margin, values.mean() + margin
    assert interval(values) == pytest.approx(expected, abs=0.003)
