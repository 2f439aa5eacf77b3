"""Precision, recall and F1 on given mentions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from topicloom.bootstrap import bootstrap
from topicloom.linking.questions import Answer, Question
from topicloom.linking.scores import Counts, Evaluation
from topicloom.readers.knowledge_base import Entity

Marked = tuple[Question, Answer]


def evaluate(
    questions: Sequence[Question], answers: Sequence[Answer], entities: Mapping[str, Entity]
) -> Evaluation:
    marked = [(q, a) for q, a in zip(questions, answers, strict=True) if q.span.labelled]
    linkable = [(q, a) for q, a in marked if q.span.gold is not None]
    ambiguous = [(q, a) for q, a in linkable if len(q.candidates) > 1]
    nil = [(q, a) for q, a in marked if q.span.gold is None]
    by_type = defaultdict(list)
    for question, answer in linkable:
        if entity := entities.get(question.span.gold or ""):
            for kind in filter(None, entity.type.split("|")):
                by_type[kind].append((question, answer))

    right, nil_right = links(linkable).correct, sum(answer.id is None for _, answer in nil)
    typed_right = sum(
        a.id is None and (a.nil_type in q.span.nil_types or not q.span.nil_types) for q, a in nil
    )
    typed = Counts(gold=len(marked), answered=len(marked), correct=right + typed_right)
    reached = sum(question.span.gold in question.candidates for question, _ in linkable)
    return Evaluation(
        with_nil=Counts(gold=len(marked), answered=len(marked), correct=right + nil_right),
        without_nil=links(linkable),
        ambiguous=links(ambiguous),
        ambiguous_interval=_interval(ambiguous),
        nil=Counts(gold=len(nil), answered=sum(a.id is None for _, a in marked), correct=nil_right),
        typed_nil=typed if any(question.span.nil_types for question, _ in nil) else None,
        by_type={kind: links(by_type[kind]) for kind in sorted(by_type)},
        candidate_recall=reached / len(linkable) if linkable else None,
        nil_without_candidates=sum(not question.candidates for question, _ in nil),
    )


def links(marked: Iterable[Marked]) -> Counts:
    """Counts over the mentions whose entity is not NIL."""
    pairs = [(q.span.gold, answer.id) for q, answer in marked if q.span.gold is not None]
    return Counts(
        gold=len(pairs),
        answered=sum(answer is not None for _, answer in pairs),
        correct=sum(gold == answer for gold, answer in pairs),
    )


def _interval(marked: Sequence[Marked]) -> tuple[float, float] | None:
    if not marked:
        return None
    texts = np.unique([question.number for question, _ in marked], return_inverse=True)[1]
    total = np.bincount(texts)
    right = np.bincount(texts, [question.span.gold == answer.id for question, answer in marked])
    return bootstrap([right, total], lambda sums: sums[0] / sums[1])[1:]
