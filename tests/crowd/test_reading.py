"""Each kind of label file, as people save it."""

import csv
import io
import json
import random

import pytest

from fieldmarks.tasks.core.errors import UserError
from fieldmarks.tasks.crowd.placing import on_tokens
from fieldmarks.tasks.crowd.reading import Options, read_labels
from fieldmarks.tasks.spans.spans import tags_of

CONLL = "Ada B-PER ? O\nFinch I-PER ? B-PER\n? O ? O\n\n# ? O O\nCafé ? B-LOC O\n"
RIDE = "🚲🚲 Ada Finch rode home"


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", **options):
        path = tmp_path / "labels"
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_bytes(text.encode(encoding))
        return read_labels(path, Options(**options))

    return read


def marked(labels):
    """(worker, text, the words and label of each span), for the answers that count."""
    return [
        (worker, text, [(text[start:end], label) for start, end, label in spans])
        for (item, worker), (status, spans) in labels.answers.items()
        if status == "answered" and (text := labels.items[item].text)
    ]


def as_csv(*rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def studio(text, *spans, **annotation):
    keys = ("start", "end", "text", "labels")
    result = [{"type": "labels", "value": dict(zip(keys, span, strict=True))} for span in spans]
    annotations = [{"completed_by": 7, "result": result, **annotation}]
    return {"id": 3, "data": {"title": "x", "body": text}, "annotations": annotations}


def turk(worker, status, **answers):
    form = {
        name: {"entities": [{"startOffset": a, "endOffset": b, "label": "PER"} for a, b in spans]}
        for name, spans in answers.items()
    }
    return [
        "H1",
        worker,
        status,
        "&#128690;&#x1F6B2; Ada Finch rode home",
        "Hi Bo",
        json.dumps([form]),
    ]


def test_conll_columns_are_workers_and_a_question_mark_is_no_answer(read):
    assert marked(read(CONLL)) == [
        ("1", "Ada Finch ?", [("Ada Finch", "PER")]),
        ("3", "Ada Finch ?", [("Finch", "PER")]),
        ("2", "# Café", [("Café", "LOC")]),
        ("3", "# Café", []),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CONLL.replace("\n", "\r\n"), "utf-8-sig"),
        (CONLL.replace(" ", "\t").replace("\n\n", "\n\t\t\t\n"), "utf-16"),
        (CONLL.replace(" ", "\t").replace("\t?", "\t"), "utf-8"),
        (CONLL.replace(" ", ";").replace("\n\n", "\n;;;\n"), "cp1252"),
        (CONLL.replace(" ", "   ").replace("\n", " \n").rstrip(), "utf-8"),
        ("-DOCSTART- O O O\n\n\n# sent_id = 1\n" + CONLL, "utf-8"),
        ("token 1 2 3\n" + CONLL.replace("I-PER", "E-PER").replace("B-LOC", "S-LOC"), "utf-8"),
    ],
)
def test_conll_as_people_save_it(read, text, encoding):
    assert marked(read(text, encoding)) == marked(read(CONLL))


@pytest.mark.parametrize(
    "header", ["word ann bo cy", "# token ann bo cy", "# ann bo cy", "ann bo cy"]
)
def test_a_conll_header_names_the_workers(read, header):
    assert [worker for worker, *_ in marked(read(f"{header}\n{CONLL}"))] == [
        "ann",
        "cy",
        "bo",
        "cy",
    ]


def test_a_token_named_like_a_column_does_not_make_a_table(read):
    assert marked(read('"A"\t"O"\nworker\tO\n')) == [("1", "A worker", [])]


def test_repeated_and_unanswered_sentences_stay_items(read):
    labels = read("Hi O ?\n\nHi ? O\n\nBye ? ?\n")
    assert [item.text for item in labels.items.values()] == ["Hi", "Hi", "Bye"]


def test_offsets_shifted_by_emoji_are_repaired_and_counted(read):
    labels = read([studio(RIDE, (5, 14, "Ada Finch", ["PER"]))])
    assert [verdict.spans for verdict in labels.answers.values()] == [[(3, 12, "PER")]]
    assert labels.counts["spans repaired"] == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("encoding", "unit"), [("utf-32-le", 4), ("utf-16-le", 2)])
def test_spans_without_their_text_land_on_the_right_words(read, seed, encoding, unit):
    rng, rows, expected = random.Random(seed), [], []
    for item in range(8):
        before = " ".join(rng.choices(["🚲", "😭😭", "café", "to", "👩‍🔬", "مرحبا"], k=4)) + " "
        start, text = len(before.encode(encoding)) // unit, f"{before}Gullwick at last {item}"
        rows.append([item, "w", text, json.dumps([[start, start + 8, "LOC"]])])
        expected.append(("w", text, [("Gullwick", "LOC")]))
    assert marked(read(as_csv(["item", "worker", "text", "spans"], *rows))) == expected


def test_quotes_around_a_span_are_not_part_of_it(read):
    labels = read([studio('off to "Gullwick", finally', (8, 16, "Gullwick", ["LOC"]))])
    [item], [verdict] = labels.items.values(), labels.answers.values()
    tags = tags_of(on_tokens(verdict.spans, item.offsets).values(), len(item.offsets))
    assert tags == ["O", "O", "O", "B-LOC", "O", "O", "O"]


def test_a_span_that_cannot_be_placed_is_reported_with_its_row(read):
    rows = [[1, "a", RIDE, '[[3, 12, "PER"], [90, 95, "LOC"]]'], [1, "b", RIDE, '[[9, 2, "PER"]]']]
    labels = read(as_csv(["item", "worker", "text", "spans"], *rows))
    assert marked(labels) == [("a", RIDE, [("Ada Finch", "PER")])]
    assert [where for where, _ in labels.problems] == ["line 2", "line 3", "line 3"]
    assert "90-95" in labels.problems[0][1]


def test_label_studio_skips_and_ground_truth_are_not_votes(read):
    gold = studio("Bo", (0, 2, "Bo", ["PER"]), ground_truth=True)
    labels = read([studio("skipped", was_cancelled=True), studio("nothing here"), gold])
    assert marked(labels) == [("7", "nothing here", [])]
    assert list(labels.gold.values()) == [[(0, 2, "PER")]]
    assert labels.counts["answers skipped"] == 1


def test_label_studio_json_min(read):
    span = {"start": 3, "end": 6, "text": "Ada", "labels": ["first name"]}
    done = {"id": 1, "text": RIDE, "ner": [span], "annotator": 2, "annotation_id": 5}
    assert marked(read([done, {"id": 2, "text": "unseen"}], worker="ann")) == [
        ("ann", RIDE, [("Ada", "first name")])
    ]


def test_turk_results_with_several_tweets_a_hit(read):
    header = [
        "HITId",
        "WorkerId",
        "AssignmentStatus",
        "Input.tweet1",
        "Input.tweet2",
        "Answer.taskAnswers",
    ]
    rows = [
        turk("W1", "Approved", ner1=[(5, 14)], ner2=[]),
        turk("W2", "Rejected", ner1=[], ner2=[]),
    ]
    labels = read(as_csv(header, *rows, turk("W3", "Submitted")))
    assert marked(labels) == [("W1", RIDE, [("Ada Finch", "PER")]), ("W1", "Hi Bo", [])]
    assert (labels.counts["answers rejected"], labels.counts["answers skipped"]) == (2, 1)


@pytest.mark.parametrize(
    "table",
    [
        'item, worker, text, spans\n1, a, Bo and Cy, "[[0, 2, ""P""], [7, 9, ""P""]]"\n1, b, , []',
        "Batch 4\n\nItem ID;Annotator;Tweet;Spans\n"
        "1;a;Bo and Cy;\"[(0, 2, 'P'), (7, 9, 'P')]\"\n1;b;;[]\n1;c;;\n",
        "item\tworker\ttext\tstart\tend\tlabel\n"
        "1\ta\tBo and Cy\t0.0\t3\tP\n1\tb\t\t\t\t\n1\ta\t\t7\t9\tP\n",
        '{"item": 1, "worker": "a", "text": "Bo and Cy",'
        ' "spans": [{"start": 0, "end": 2, "label": "P"},'
        ' {"start": 7, "end": 9, "label": "P"}]}\n{"item": 1, "worker": "b", "spans": []}\n',
    ],
)
def test_plain_tables(read, table):
    assert marked(read(table)) == [
        ("a", "Bo and Cy", [("Bo", "P"), ("Cy", "P")]),
        ("b", "Bo and Cy", []),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("Ada B-PER O\nFinch I-PER\nrode O O\n", "line 2 has 1 tags"),
        ("Ada B-PER O\nrode O VBD\n", "line 2: 'VBD' is not a tag"),
        ('[{"annotations": [', "JSON is broken"),
        ("item,worker,spans\n1,a,[]\n", "no answer has a text"),
        ("item,text,spans\n1,Hi,[]\n", "names no workers"),
        ('item,worker,text,spans\n1,a,"Hi,[]\n2,a,Ho,[]\n', "line 2"),
        ("item,worker,text,spans\n1,a,Hi,[]\n1,b,Ho,[]\n", "line 3: item '1' has a different"),
        ("item,worker,text,spans,status\n1,a,Hi,[],maybe\n", "status 'maybe'"),
        pytest.param(f"item,worker,text,spans\n1,a,{'x' * 200_001},[]\n", "limit", id="long"),
        ("id,author,text\n1,ada,back in London again\n", "texts, but no labels"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(read, content, message):
    with pytest.raises(UserError, match=f"^labels: .*{message}"):
        read(content)
