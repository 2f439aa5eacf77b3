"""The baselines that never read a description."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from topicloom.linking.questions import Answer, Question
from topicloom.linking.tokens import name_key


def at_random(questions: Sequence[Question], seed: int | np.random.Generator) -> list[Answer]:
    rng = np.random.default_rng(seed)
    return [
        Answer(q.candidates[rng.integers(len(q.candidates))] if q.candidates else None)
        for q in questions
    ]


def first_candidate(questions: Sequence[Question]) -> list[Answer]:
    return [Answer(next(iter(question.candidates), None)) for question in questions]


def most_frequent(train: Iterable[Question]) -> Callable[[Sequence[Question]], list[Answer]]:
    """It answers what the name meant most often in training, which may be NIL."""
    counts = Counter((name_key(question.mention), question.span.gold) for question in train)

    def answer(question: Question) -> Answer:
        key = name_key(question.mention)
        return Answer(max((*question.candidates, None), key=lambda entity: counts[key, entity]))

    return lambda questions: [answer(question) for question in questions]
