"""Training our linker: a memory of labels, trees over the evidence, and the review's weights."""

import logging
import os
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress

import numpy as np

from topicloom.errors import UserError
from topicloom.linking.cascade import ROWS_AT_ONCE, Cascade
from topicloom.linking.contexts import Context, contexts
from topicloom.linking.evidence import Rows
from topicloom.linking.memory import Examples, Memory
from topicloom.linking.questions import Question, batches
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
_MAX_HELD_ROWS = 100_000  # on which they are stopped
_MAX_REVIEWED = 2000  # dev mentions that the neural networks read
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

    table: Table
    golds: list[int]  # among each mention's rows
    # Only held-out mentions keep these, for the review.
    questions: list[Question] = field(default_factory=list)
    around: list[Context] = field(default_factory=list)

    @property
    def right(self) -> np.ndarray:
        flags = np.zeros(len(self.table.logits), bool)
        flags[self.table.rows.starts + self.golds] = True
        return flags


def learn(
    cascade: Cascade, train: Iterable[Passage], dev: Collection[Passage], seed: int
) -> Lesson | None:
    """Give `cascade` its memory and trees. Return the held-out mentions, for `calibrate`.

    The passages are read several times, and never kept.
    """
    labelled = usable(train, cascade.index)
    memory = cascade.memory = _memory(cascade, compress(_asked(cascade, train), labelled))
    if len(memory.golds) < _MIN_FOR_TREES:
        return None
    folds, knows_nil = _folds(train), None in memory.golds

    def out_of_fold(chosen: Iterable[int]) -> Iterator[Lesson]:
        """A mention must not meet its own label, or the trees would trust the memory blindly."""
        for fold in chosen:
            own = compress(_asked(cascade, train), folds == fold)
            others = np.flatnonzero(folds[labelled] != fold)
            yield from _lessons(cascade, own, memory.take(others), knows_nil)

    taught = [fold for fold in range(_FOLDS) if dev or fold not in _HELD_OUT]
    fitting = _joined(_first((Lesson(x.table, x.golds) for x in out_of_fold(taught)), _MAX_ROWS))
    unseen = _lessons(cascade, _asked(cascade, dev), memory, knows_nil)
    held = _joined(_first(unseen if dev else out_of_fold(_HELD_OUT), _MAX_HELD_ROWS))
    if not fitting or not held:
        return None
    threads = int(os.environ.get("OMP_NUM_THREADS") or min(os.process_cpu_count() or 1, 4))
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

    questions = list(cascade.ask(train))
    fitting, held = questions, list(cascade.ask(dev))
    if not dev:
        apart = np.isin(_folds(train), _HELD_OUT)
        fitting, held = [*compress(questions, ~apart)], [*compress(questions, apart)]
    torch.manual_seed(seed)
    device = choose_device(cascade.device)
    matcher = Matcher("bert", cascade.settings.encoder, settings or _CROSS_ENCODER, device)
    fitting, held = ([q for q in part if q.span.labelled] for part in (fitting, held))
    matcher.fit(fitting, held, cascade.index, seed)
    cascade.cross_encoder = matcher


def usable(passages: Iterable[Passage], entities: Container[str]) -> np.ndarray:
    """Which mentions are labelled with NIL or an id of the knowledge base."""
    flags, linked, lost, problem = [], 0, 0, ""
    for passage in passages:
        for span in passage.spans or ():
            known = span.gold is None or span.gold in entities
            flags.append(span.labelled and known)
            linked += span.gold is not None
            lost += not known
            if not known and not problem:
                problem = f"{passage.id}: the label '{span.gold}' is no id of the knowledge base"
    if lost and lost == linked:
        raise UserError(f"{problem}, nor is any other: is it the right knowledge base?")
    if lost:
        log.warning("%s (%d such labels in all)", problem, lost)
    return np.array(flags, bool)


def _folds(passages: Iterable[Passage]) -> np.ndarray:
    """Of each mention."""
    mentions = [len(passage.spans) for passage in passages if passage.spans]
    texts = len(mentions)
    return np.repeat(np.arange(texts) * min(_RUNS, texts) // texts % _FOLDS, mentions)


def _asked(cascade: Cascade, passages: Iterable[Passage]) -> Iterator[Question]:
    """Corrected output lists a name's candidates in our own order, which new texts won't have."""
    for question in cascade.ask(passages):
        span = question.span
        if span.candidates and span.ordered:
            of_name = cascade.index.names.candidates(question.mention)
            if set(span.candidates) == set(of_name):
                span = replace(span, candidates=None)
                question = replace(question, span=span, candidates=of_name)
        yield question


def _memory(cascade: Cascade, labelled: Iterable[Question]) -> Memory:
    index = cascade.index
    parts = [
        Memory.of(part, Examples.of(contexts(part, index.names), index), index)
        for part in batches(labelled, ROWS_AT_ONCE)
    ]
    if not parts:
        raise UserError("there are no labelled mentions to train on")
    return Memory.joined(parts)


def _lessons(
    cascade: Cascade, asked: Iterable[Question], memory: Memory, knows_nil: bool
) -> Iterator[Lesson]:
    if not memory.golds:
        return
    for part in batches(
        (cascade.with_learnt(question, memory) for question in asked), ROWS_AT_ONCE
    ):
        around = contexts(part, cascade.index.names)
        table = Table.of(cascade.evidence(part, around, memory), Rows.of(part))
        kept = [
            q.span.labelled
            and len(q.candidates) + knows_nil > 1
            and (q.span.gold in q.candidates or (knows_nil and q.span.gold is None))
            for q in part
        ]
        if questions := [*compress(part, kept)]:
            golds = [(*q.candidates, None).index(q.span.gold) for q in questions]
            yield Lesson(table.take(np.array(kept)), golds, questions, [*compress(around, kept)])


def _first(lessons: Iterable[Lesson], rows: int) -> list[Lesson]:
    """Until they have that many rows."""
    taken = []
    for lesson in lessons:
        taken.append(lesson)
        if (rows := rows - len(lesson.table.logits)) <= 0:
            break
    return taken


def _joined(lessons: list[Lesson]) -> Lesson | None:
    if not lessons:
        return None
    return Lesson(
        Table.joined([lesson.table for lesson in lessons]),
        [*chain.from_iterable(lesson.golds for lesson in lessons)],
        [*chain.from_iterable(lesson.questions for lesson in lessons)],
        [*chain.from_iterable(lesson.around for lesson in lessons)],
    )
