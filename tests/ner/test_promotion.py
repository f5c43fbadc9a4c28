import pytest

from fieldmarks.tasks.ner.promotion import compare
from fieldmarks.tasks.ner.recogniser import Recogniser
from fieldmarks.tasks.ner.versions import SHIPPED_FOLDER
from fieldmarks.tasks.spans.spans import Sentence, Span

HELD_OUT = [Sentence("Barack Obama is in Chicago".split(), [Span(0, 2, "PER"), Span(4, 5, "LOC")])]


def test_one_more_label_does_not_spare_a_model_the_comparison_with_the_shipped_one():
    untrained = Recogniser(["EVENT", "LOC", "ORG", "PER"])
    assert compare(untrained, SHIPPED_FOLDER, HELD_OUT, []).current == pytest.approx(100)


def test_a_model_of_other_labels_is_not_compared_with_the_shipped_one():
    assert compare(Recogniser(["DRUG", "PER"]), SHIPPED_FOLDER, HELD_OUT, []) is None
