"""Precision, recall and F1 on given mentions."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from topicloom.bootstrap import bootstrap
from topicloom.linking.questions import Answer, Question
from topicloom.linking.scores import Counts, Evaluation
from topicloom.readers.knowledge_base import Entity

Marked = tuple[Question, Answer]


class Tally:
    """The counts behind an `Evaluation`, added up a batch of whole texts at a time."""

    def __init__(self, entities: Mapping[str, Entity]) -> None:
        self.entities = entities
        self.linkable = self.ambiguous = self.nil = Counts.zero()
        self.by_type = defaultdict[str, Counts](Counts.zero)
        self.reached = self.typed_right = self.nil_without_candidates = 0
        self.has_types = False
        # For each text with ambiguous mentions: how many are right, and how many there are.
        self.texts = array("i"), array("i")

    def add(self, questions: Sequence[Question], answers: Sequence[Answer]) -> None:
        marked = [(q, a) for q, a in zip(questions, answers, strict=True) if q.span.labelled]
        linkable = [(q, a) for q, a in marked if q.span.gold is not None]
        ambiguous = [(q, a) for q, a in linkable if len(q.candidates) > 1]
        nil = [(q, a) for q, a in marked if q.span.gold is None]
        self.linkable += links(linkable)
        self.ambiguous += links(ambiguous)
        self.nil += Counts(
            gold=len(nil),
            answered=sum(answer.id is None for _, answer in marked),
            correct=sum(answer.id is None for _, answer in nil),
        )
        self.reached += sum(question.span.gold in question.candidates for question, _ in linkable)
        self.typed_right += sum(
            a.id is None and (a.nil_type in q.span.nil_types or not q.span.nil_types)
            for q, a in nil
        )
        self.nil_without_candidates += sum(not question.candidates for question, _ in nil)
        self.has_types |= any(question.span.nil_types for question, _ in nil)

        by_type = defaultdict(list)
        for question, answer in linkable:
            if entity := self.entities.get(question.span.gold or ""):
                for kind in filter(None, entity.type.split("|")):
                    by_type[kind].append((question, answer))
        for kind, own in by_type.items():
            self.by_type[kind] += links(own)
        for _, text in groupby(ambiguous, lambda pair: pair[0].number):
            right = [question.span.gold == answer.id for question, answer in text]
            self.texts[0].append(sum(right))
            self.texts[1].append(len(right))

    def evaluation(self) -> Evaluation:
        def with_nil(nil_right: int) -> Counts:
            total = self.linkable.gold + self.nil.gold
            return Counts(gold=total, answered=total, correct=self.linkable.correct + nil_right)

        return Evaluation(
            with_nil=with_nil(self.nil.correct),
            without_nil=self.linkable,
            ambiguous=self.ambiguous,
            ambiguous_interval=bootstrap(self.texts, lambda sums: sums[0] / sums[1])[1:]
            if self.ambiguous.gold
            else None,
            nil=self.nil,
            typed_nil=with_nil(self.typed_right) if self.has_types else None,
            by_type=dict(sorted(self.by_type.items())),
            candidate_recall=self.reached / self.linkable.gold if self.linkable.gold else None,
            nil_without_candidates=self.nil_without_candidates,
        )


def evaluate(
    questions: Sequence[Question], answers: Sequence[Answer], entities: Mapping[str, Entity]
) -> Evaluation:
    tally = Tally(entities)
    tally.add(questions, answers)
    return tally.evaluation()


def links(marked: Iterable[Marked]) -> Counts:
    """Counts over the mentions whose entity is not NIL."""
    pairs = [(q.span.gold, answer.id) for q, answer in marked if q.span.gold is not None]
    return Counts(
        gold=len(pairs),
        answered=sum(answer is not None for _, answer in pairs),
        correct=sum(gold == answer for gold, answer in pairs),
    )
