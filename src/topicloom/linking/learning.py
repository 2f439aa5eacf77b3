"""Training our linker: a memory of labels, trees over the evidence, and the review's weights."""

import logging
import os
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np

from topicloom.errors import UserError
from topicloom.linking.cascade import Cascade
from topicloom.linking.contexts import Context, contexts
from topicloom.linking.evidence import Rows
from topicloom.linking.memory import Examples, Memory
from topicloom.linking.questions import Question, by_text
from topicloom.linking.ranker import Table, Trees
from topicloom.linking.review import Review
from topicloom.linking.settings import MatcherSettings
from topicloom.readers.mentions import Passage
from topicloom.training.settings import TrainingSettings

log = logging.getLogger(__name__)

_FOLDS = 10
_RUNS = 100  # of neighbouring texts, which resemble each other more than new texts will
_HELD_OUT = (3, 7)  # the folds that stand in for a dev set
_MIN_FOR_TREES = 200  # mentions; with fewer, the memory alone is used
_MAX_ROWS = 1_000_000  # that the trees are fitted to
_MAX_REVIEWED = 2000  # dev mentions that the neural networks read
_ROWS_AT_ONCE = 20_000
_CROSS_ENCODER = MatcherSettings(
    max_tokens=128,
    fill_negatives=False,
    freeze_embeddings=True,
    dev_mentions=300,
    training=TrainingSettings(
        epochs=2,
        max_steps=2000,
        batch_tokens=2048,
        learning_rate=5e-5,
        schedule="linear",
        warmup_steps=20,
        clip=1,
        evaluations=4,
    ),
)


@dataclass(frozen=True)
class Lesson:
    """Mentions whose right answer is among their rows, as the trees see them."""

    questions: list[Question]
    around: list[Context]
    table: Table

    @property
    def golds(self) -> list[int]:
        return [(*q.candidates, None).index(q.span.gold) for q in self.questions]

    @property
    def right(self) -> np.ndarray:
        flags = np.zeros(len(self.table.logits), bool)
        flags[self.table.rows.starts + self.golds] = True
        return flags


def learn(
    cascade: Cascade, train: Sequence[Passage], dev: Sequence[Passage], seed: int
) -> Lesson | None:
    """Give `cascade` its memory and trees. Return the held-out mentions, for `calibrate`."""
    questions = [_without_own_order(q, cascade) for q in cascade.ask(train)]
    labelled = np.flatnonzero(usable(questions, cascade.index))
    around = contexts(questions, cascade.index.names)
    examples = Examples.of([around[at] for at in labelled], cascade.index)
    memory = cascade.memory = Memory.of([questions[at] for at in labelled], examples, cascade.index)
    if len(labelled) < _MIN_FOR_TREES:
        return None

    # A mention must not meet its own label, or the trees would trust the memory blindly.
    folds, knows_nil = _folds(questions), None in memory.golds
    lessons: dict[bool, list[Lesson]] = {False: [], True: []}
    for fold in range(_FOLDS):
        held_out = not dev and fold in _HELD_OUT
        if held_out or sum(len(one.table.logits) for one in lessons[False]) < _MAX_ROWS:
            own, others = np.flatnonzero(folds == fold), np.flatnonzero(folds[labelled] != fold)
            asked = [questions[at] for at in own], [around[at] for at in own]
            lessons[held_out] += _lessons(cascade, *asked, memory.take(others), knows_nil)
    if dev:
        questions = [_without_own_order(q, cascade) for q in cascade.ask(dev)]
        around = contexts(questions, cascade.index.names)
        lessons[True] += _lessons(cascade, questions, around, memory, knows_nil)
    if not all(lessons.values()):
        return None
    fitting, held = _joined(lessons[False]), _joined(lessons[True])
    threads = int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 4))
    settings = {
        "num_iterations": cascade.settings.max_trees,
        "seed": seed % 2**31,
        "num_threads": threads,
    }
    cascade.trees = Trees.fit(
        (fitting.table, fitting.right), (held.table, held.right), knows_nil, settings
    )
    log.info("%d trees", cascade.trees.booster.num_trees() if cascade.trees else 0)
    return held


def calibrate(cascade: Cascade, held: Lesson) -> None:
    """Weigh the neural networks against the ranker, and choose where they are worth asking."""
    ranked, golds = cascade.rank(held.table), held.golds
    doubted = [at for at, own in enumerate(ranked) if Review().doubts(own)]
    read = doubted[:: len(doubted) // _MAX_REVIEWED + 1]
    tables = cascade.signals(held.questions, held.around, ranked, read)
    total = len(ranked) * len(read) // max(len(doubted), 1)
    knows_nil = cascade.memory is not None and None in cascade.memory.golds
    cascade.review = Review.fit(tables, [golds[at] for at in read], total, knows_nil)
    log.info("review: %s", cascade.review)


def learn_cross_encoder(
    cascade: Cascade,
    train: Sequence[Passage],
    dev: Sequence[Passage],
    settings: MatcherSettings | None,
    seed: int,
) -> None:
    """Fine-tune the linker's encoder as the paper's matcher, on none of the held-out mentions."""
    import torch

    from topicloom.linking.matchers.matcher import Matcher
    from topicloom.training.devices import choose_device

    questions = cascade.ask(train)
    fitting, held = questions, cascade.ask(dev)
    if not dev:
        apart = np.isin(_folds(questions), _HELD_OUT)
        fitting, held = [*compress(questions, ~apart)], [*compress(questions, apart)]
    torch.manual_seed(seed)
    device = choose_device(cascade.device)
    matcher = Matcher("bert", cascade.settings.encoder, settings or _CROSS_ENCODER, device)
    fitting, held = ([q for q in part if q.span.labelled] for part in (fitting, held))
    matcher.fit(fitting, held, cascade.index, seed)
    cascade.cross_encoder = matcher


def usable(questions: Sequence[Question], entities: Container[str]) -> list[bool]:
    """Which mentions are labelled with NIL or an id of the knowledge base."""
    linked = [question for question in questions if question.span.gold is not None]
    if lost := [question for question in linked if question.span.gold not in entities]:
        problem = (
            f"{lost[0].passage.id}: the label '{lost[0].span.gold}' is no id of the knowledge base"
        )
        if len(lost) == len(linked):
            raise UserError(f"{problem}, nor is any other: is it the right knowledge base?")
        log.warning("%s (%d such labels in all)", problem, len(lost))
    return [q.span.labelled and (q.span.gold is None or q.span.gold in entities) for q in questions]


def _folds(questions: Sequence[Question]) -> np.ndarray:
    numbers = np.unique([question.number for question in questions], return_inverse=True)[1]
    return numbers * min(_RUNS, numbers.max() + 1) // (numbers.max() + 1) % _FOLDS


def _without_own_order(question: Question, cascade: Cascade) -> Question:
    """Corrected output lists a name's candidates in our own order, which new texts won't have."""
    span, of_name = question.span, cascade.index.names.candidates(question.mention)
    if span.candidates and span.ordered and set(span.candidates) == set(of_name):
        return replace(question, span=replace(span, candidates=None), candidates=of_name)
    return question


def _lessons(
    cascade: Cascade, asked: list[Question], around: list[Context], memory: Memory, knows_nil: bool
) -> Iterator[Lesson]:
    if not memory.golds:
        return
    asked = [cascade.with_learnt(question, memory) for question in asked]
    for part in _parts(asked):
        questions = asked[part]
        table = Table.of(cascade.evidence(questions, around[part], memory), Rows.of(questions))
        kept = np.array(
            [
                q.span.labelled
                and len(q.candidates) + knows_nil > 1
                and (q.span.gold in q.candidates or (knows_nil and q.span.gold is None))
                for q in questions
            ]
        )
        if len(places := np.flatnonzero(kept) + part.start):
            yield Lesson(
                [asked[at] for at in places], [around[at] for at in places], table.take(kept)
            )


def _parts(questions: Sequence[Question]) -> Iterator[slice]:
    """Whole texts, few enough at a time to bound the memory."""
    first = rows = 0
    for text in by_text(questions):
        rows += sum(len(questions[at].candidates) + 1 for at in text)
        if rows >= _ROWS_AT_ONCE or text[-1] == len(questions) - 1:
            yield slice(first, text[-1] + 1)
            first, rows = text[-1] + 1, 0


def _joined(lessons: list[Lesson]) -> Lesson:
    return Lesson(
        [*chain.from_iterable(lesson.questions for lesson in lessons)],
        [*chain.from_iterable(lesson.around for lesson in lessons)],
        Table.joined([lesson.table for lesson in lessons]),
    )
