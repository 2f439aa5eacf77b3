"""Our method: cheap evidence ranks every mention, and neural networks review the doubtful ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from topicloom.linking import ordinary
from topicloom.linking.coherence import coherence, repeated
from topicloom.linking.contexts import Context, contexts
from topicloom.linking.evidence import Columns, Rows, gather
from topicloom.linking.index import Index
from topicloom.linking.memory import Examples, Memory
from topicloom.linking.names import shuffled
from topicloom.linking.questions import Answer, Question, ask, batches
from topicloom.linking.ranker import Table, Trees, weighted
from topicloom.linking.review import Review, leading, signals
from topicloom.linking.settings import LinkerSettings
from topicloom.linking.similarity import Similarity
from topicloom.linking.tokens import name_key
from topicloom.readers.mentions import Passage
from topicloom.training.settings import Device

if TYPE_CHECKING:
    from topicloom.linking.matchers.matcher import Matcher

ROWS_AT_ONCE = 3000  # each needs its candidate's profile, which may take 50 kB


@dataclass(frozen=True)
class Verdict:
    question: Question
    chances: np.ndarray  # of each candidate, then of NIL
    nil_type: str
    reviewed: bool

    @property
    def answer(self) -> Answer:
        entity = (*self.question.candidates, None)[self.chances.argmax()]
        return Answer(entity, "" if entity else self.nil_type)


@dataclass
class Cascade:
    index: Index
    settings: LinkerSettings
    device: Device = "auto"
    memory: Memory | None = None
    trees: Trees | None = None
    review: Review = field(default_factory=Review)
    cross_encoder: Matcher | None = None

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.settings, self.device)

    def ask(self, passages: Iterable[Passage]) -> Iterator[Question]:
        return ask(passages, self.index.names, self.index)

    def with_learnt(self, question: Question, memory: Memory | None) -> Question:
        """A name may also mean whatever it was labelled as."""
        if memory is None or question.span.candidates is not None:
            return question
        meant = memory.meanings.get(name_key(question.mention), ())
        new = [e for e in meant if e and e not in question.candidates and e in self.index]
        return (
            replace(question, candidates=shuffled(question.candidates + new)) if new else question
        )

    def evidence(
        self, questions: Sequence[Question], around: Sequence[Context], memory: Memory | None
    ) -> Columns:
        remaining = iter(around)
        parts = [
            self._evidence(part, [*islice(remaining, len(part))], memory)
            for part in batches(questions, ROWS_AT_ONCE)
        ]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _evidence(
        self, questions: Sequence[Question], around: Sequence[Context], memory: Memory | None
    ) -> Columns:
        rows, columns = Rows.of(questions), gather(questions, around, self.index)
        if memory:
            columns |= memory.recall(questions, Examples.of(around, self.index), self.index)
            columns |= repeated(questions, around, columns)
        chances = np.exp(rows.log_softmax(weighted(columns, rows)))
        return columns | coherence(questions, around, chances, self.index)

    def rank(self, table: Table) -> list[np.ndarray]:
        """Each mention's log probabilities."""
        logits = self.trees.logits(table) if self.trees else table.logits
        return table.rows.split(table.rows.log_softmax(logits))

    def signals(
        self,
        questions: Sequence[Question],
        around: Sequence[Context],
        ranked: Sequence[np.ndarray],
        chosen: list[int],
    ) -> list[np.ndarray]:
        """What the review weighs, for the mentions at the `chosen` positions."""
        questions, ranked = [questions[at] for at in chosen], [ranked[at] for at in chosen]
        around = [around[at] for at in chosen]
        cross: Sequence[np.ndarray | None] = [None] * len(questions)
        if self.cross_encoder and questions:
            shortened = [
                replace(question, candidates=[question.candidates[at] for at in leading(own)])
                for question, own in zip(questions, ranked, strict=True)
            ]
            cross = self.cross_encoder.logits(shortened, self.index)
        return list(
            map(signals, ranked, self.similarity(questions, around, self.index), cross, strict=True)
        )

    def decide(self, passages: Sequence[Passage], found: Sequence[bool] = ()) -> list[Verdict]:
        """A verdict on each span. `found` marks the passages whose spans are only name matches."""
        questions = [self.with_learnt(question, self.memory) for question in self.ask(passages)]
        if not questions:
            return []
        around = contexts(questions, self.index.names)
        columns = self.evidence(questions, around, self.memory)
        ranked = self.rank(Table.of(columns, Rows.of(questions)))

        doubted = [at for at, own in enumerate(ranked) if self.review.doubts(own)]
        tables = self.signals(questions, around, ranked, doubted)
        for at, table in zip(doubted, tables, strict=True):
            ranked[at] = self.review.log_chances(table)
        chances = [np.exp(own) for own in ranked]

        given = [not (found and found[question.number]) for question in questions]
        for at, chance in self._name_chances(questions, around, columns, given).items():
            chances[at] *= chance
            chances[at][-1] += 1 - chance

        types = self.memory.nil_types(around) if self.memory else [""] * len(questions)
        reviewed = np.isin(np.arange(len(questions)), doubted).tolist()
        return list(map(Verdict, questions, chances, types, reviewed, strict=True))

    def _name_chances(
        self, questions: list[Question], around: list[Context], columns: Columns, given: list[bool]
    ) -> dict[int, float]:
        """For the mentions that may be ordinary words, the probability that they are names."""
        starts = Rows.of(questions).starts
        main_name = np.maximum.reduceat(columns["main_name"], starts) > 0
        odds = {
            at: ordinary.name_odds(
                question.mention, around[at], main_name[at], self.similarity.is_word
            )
            for at, question in enumerate(questions)
            # Labels show how far to trust a mention that is given, but not a mere match.
            if question.candidates and not (given[at] and self.memory)
        }
        words = [at for at in odds if odds[at] != ordinary.NAME]
        cosines = self.similarity(
            [questions[at] for at in words], [around[at] for at in words], self.index
        )
        return {
            at: ordinary.name_chance(
                odds[at], given[at], own, columns, slice(starts[at], starts[at] + len(own))
            )
            for at, own in zip(words, cosines, strict=True)
        }
