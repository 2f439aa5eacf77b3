"""The evidence for each candidate that needs neither labels nor a neural network.

Evidence is a table: named columns, with a row for each candidate of each mention and then one for
its NIL. It describes how a candidate fits, never which it is, so new entities need no training.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicloom.linking.contexts import Context
from topicloom.linking.index import Index, Profile
from topicloom.linking.names import bare_name
from topicloom.linking.questions import Question

Columns = dict[str, np.ndarray]

_MAX_SENSES = 20  # a neighbouring name with more says nothing
_MAX_PHRASE = 8
_FIRST_LEAD = 2.0  # log odds by which the first of ordered candidates leads, beyond 1/rank
_LEAST_POPULAR = 1e-3  # of the most popular namesake, for a prior of 0


@dataclass(frozen=True)
class Rows:
    """Which rows belong to which mention."""

    sizes: np.ndarray  # candidates, and NIL

    @classmethod
    def of(cls, questions: Sequence[Question]) -> Rows:
        return cls(np.array([len(question.candidates) + 1 for question in questions], int))

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def nil(self) -> np.ndarray:
        flags = np.zeros(self.sizes.sum(), bool)
        flags[self.starts + self.sizes - 1] = True
        return flags

    def spread(self, values: np.ndarray) -> np.ndarray:
        """A value for each mention, as one for each row."""
        return np.repeat(values, self.sizes, axis=0)

    def each(self, reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
        """For each row, its mention's sum or maximum."""
        return self.spread(reduce.reduceat(values, self.starts))

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, self.starts[1:])

    def log_softmax(self, logits: np.ndarray) -> np.ndarray:
        return logits - self.each(np.logaddexp, logits)


def gather(questions: Sequence[Question], around: Sequence[Context], index: Index) -> Columns:
    senses = {name: index.names.table[name] for context in around for name in context.neighbours}
    senses = {name: ids for name, ids in senses.items() if len(ids) <= _MAX_SENSES}
    profiles = index.profiles(entity for question in questions for entity in question.candidates)
    associates = {name: _associates([*map(index.named, ids)]) for name, ids in senses.items()}
    rows = []
    for question, context in zip(questions, around, strict=True):
        candidates = [profiles[entity] for entity in question.candidates]
        nearby = [associates[name] for name in context.neighbours if name in associates]
        for profile, prior in zip(candidates, _priors(question, candidates), strict=True):
            rows.append((*prior, *_fit(profile, context, nearby, index)))
        rows.append((0.0,) * len(_COLUMNS))
    return dict(zip(_COLUMNS, np.array(rows, np.float32).T, strict=True))


_COLUMNS = (
    "order",
    "popularity",
    "detail",
    "length",
    "main_name",
    "qualified",
    "named_in_full",
    "neighbours",
    "close_neighbours",
    "associates",
    "unmet_names",
    "overlap",
    "near_overlap",
    "text_overlap",
    "qualifiers",
    "characters",
    "near_characters",
    "company",
    "left_phrase",
    "right_phrase",
)


def _priors(question: Question, candidates: list[Profile]) -> list[tuple[float, float, float]]:
    """Logarithms, 0 for the likeliest. With no prior, the fuller description leads."""
    ordered = question.span.candidates is not None and question.span.ordered
    given = [profile.entity.prior or 0.0 for profile in candidates]
    lengths = [profile.words.count(" ") + 4 for profile in candidates]
    most, longest = max(given, default=0), max(lengths, default=0)
    return [
        (
            -_FIRST_LEAD - math.log(rank) if ordered and rank > 1 else 0.0,
            math.log(max(prior / most, _LEAST_POPULAR)) if most else 0.0,
            0.0 if ordered or most else math.log(length / longest),
        )
        for rank, (prior, length) in enumerate(zip(given, lengths, strict=True), 1)
    ]


def _associates(senses: list[list[str]]) -> dict[str, float]:
    """The names that the descriptions of a name's senses hold, and the share that holds each."""
    shares: dict[str, float] = defaultdict(float)
    for named in senses:
        for name in named:
            shares[name] += 1 / len(senses)
    return shares


def _fit(
    profile: Profile, context: Context, nearby: list[dict[str, float]], index: Index
) -> tuple[float, ...]:
    named = profile.named & context.neighbours.keys()
    shared: dict[str, float] = defaultdict(float)
    for shares in nearby:
        for name in profile.named & shares.keys():
            shared[name] += shares[name]
    size = len(profile.terms) + 10
    return (
        math.log(size),
        profile.key == context.key,
        bool(bare_name(profile.entity.name)[1]),
        any(len(key) > len(context.key) for key in profile.keys & context.text_names),
        math.sqrt(index.rarity(named)),
        math.fsum(index.rarity([name]) / (1 + context.neighbours[name] / 4) for name in named),
        math.log1p(math.fsum(index.rarity([name]) * min(1, n) for name, n in shared.items())),
        len(profile.named) - len(named),
        math.sqrt(index.rarity(profile.terms & context.terms)) / size**0.25,
        index.rarity(profile.terms & context.near_terms & context.terms),
        index.rarity(profile.terms & context.text_terms) / size,
        math.sqrt(index.rarity(profile.qualifiers & context.terms)),
        index.rarity(profile.characters & context.characters) / size**0.5,
        index.rarity(profile.characters.intersection(context.left[-3:] + context.right[:3])),
        len(context.neighbours),
        _phrase(context.left[::-1], profile.words, -1),
        _phrase(context.right, profile.words, 1),
    )


def _phrase(words: list[str], description: str, direction: int) -> int:
    """How many of the tokens next to the mention the description has in the same order."""
    for length in range(min(len(words), _MAX_PHRASE)):
        if f" {' '.join(words[: length + 1][::direction])} " not in description:
            return length
    return min(len(words), _MAX_PHRASE)
