import pytest

from topicloom.linking import baselines
from topicloom.linking.metrics import evaluate
from topicloom.linking.questions import Answer, Question
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span


def question(gold, candidates, nil_types=(), number=0):
    return Question(number, Passage("", "x"), Span(0, 1, True, gold, nil_types), [*candidates])


def test_counts_by_hand():
    entities = {"a": Entity("a", "", type="Work|Game"), "b": Entity("b", "", type="Person")}
    marked = [
        (question("a", "ab"), Answer("a")),
        (question("a", "ab", number=1), Answer("b")),
        (question("b", "b"), Answer(None)),
        (question("b", "a"), Answer("a")),
        (question(None, "", ("Work", "Game")), Answer(None, "Game")),
        (question(None, "a", ("Work",)), Answer(None, "Person")),
        (question(None, "a", ("Work",)), Answer("a")),
    ]
    scores = evaluate(*zip(*marked, strict=True), entities)
    links = scores.without_nil
    assert (links.precision, links.recall, links.f1) == pytest.approx((1 / 3, 1 / 4, 2 / 7))
    assert (scores.with_nil.f1, scores.typed_nil.f1) == pytest.approx((3 / 7, 2 / 7))
    assert (scores.nil.precision, scores.nil.recall) == pytest.approx((2 / 3, 2 / 3))
    assert (scores.ambiguous.recall, scores.ambiguous_interval) == (0.5, (0, 1))
    assert {kind: own.correct for kind, own in scores.by_type.items()} == {
        "Work": 1,
        "Game": 1,
        "Person": 0,
    }
    assert (scores.candidate_recall, scores.nil_without_candidates) == (0.75, 1)


def test_the_most_frequent_meaning_may_be_nil():
    train = [question(gold, "abc") for gold in ("b", "b", "b", None, None, "a")]
    answers = baselines.most_frequent(train)([question("a", "abc"), question("a", "ac")])
    assert answers == [Answer("b"), Answer(None)]
