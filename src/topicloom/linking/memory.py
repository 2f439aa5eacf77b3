"""The evidence that labels add: how often a name meant each entity, and in what surroundings."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from topicloom.linking.contexts import Context
from topicloom.linking.evidence import Columns, Rows
from topicloom.linking.questions import Question
from topicloom.linking.terms import BUCKETS, bucket
from topicloom.readers.knowledge_base import Entity

_NIL = "NIL"  # as a type
_UNSEEN = Counter[str | None]()
_SMOOTHING = 3.0
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Examples:
    """Mentions, with their surroundings as hashes: a saved model holds no training text."""

    keys: list[str]
    slots: np.ndarray  # mentions x slots
    terms: csr_array  # mentions x BUCKETS

    @classmethod
    def of(cls, around: Sequence[Context]) -> Examples:
        slots = [[*map(bucket, one.slots)] for one in around]
        bags = [
            sorted({*map(bucket, [*c.terms, *(f"<{n}>" for n in c.neighbours)])}) for c in around
        ]
        ends = np.cumsum([0, *map(len, bags)])
        slot_keys = np.array(slots) + BUCKETS * np.arange(len(slots[0]))
        return cls([one.key for one in around], slot_keys, _bags([*chain(*bags)], ends))

    def take(self, positions: np.ndarray) -> Examples:
        keys = [self.keys[position] for position in positions]
        return Examples(keys, self.slots[positions], self.terms[positions])


def _bags(terms: Sequence[int] | np.ndarray, ends: np.ndarray) -> csr_array:
    ones = np.ones(len(terms), np.float32)
    return csr_array((ones, np.array(terms, np.int64), ends), (len(ends) - 1, BUCKETS))


def _joined(classes: np.ndarray, features: np.ndarray) -> np.ndarray:
    return (classes.astype(np.int64) << 32) + features


class _Tally:
    """How often each number occurs."""

    def __init__(self, numbers: np.ndarray) -> None:
        self.numbers, counts = np.unique(numbers, return_counts=True)
        self.counts = np.append(counts, 0)

    def place(self, numbers: np.ndarray) -> np.ndarray:
        """Where each stands among those counted; one past the end if it never occurred."""
        places = np.searchsorted(self.numbers, numbers)
        return np.where(np.append(self.numbers, 0)[places] == numbers, places, len(self.numbers))

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        return self.counts[self.place(numbers)]


class _Classes:
    """Counts of classes, such as entities or types, and of the slots that each was seen in."""

    def __init__(self, labels: Sequence[object], slots: np.ndarray) -> None:
        self.numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        self.seen = self.number(labels)
        self.count = _Tally(self.seen)
        self.in_slot, self.slots = _Tally(_joined(self.seen[:, None], slots)), _Tally(slots)

    def number(self, labels: Sequence[object]) -> np.ndarray:
        return np.array([self.numbers.get(label, len(self.numbers)) for label in labels], int)

    def lift(self, classes: np.ndarray, slots: np.ndarray) -> np.ndarray:
        """For each slot, the log of how much likelier it makes the class."""
        share = (self.count(classes)[:, None] + 1) / (len(self.seen) + 2)
        together = self.in_slot(_joined(classes[:, None], slots)) + _SMOOTHING * share
        return np.log(together / (self.slots(slots) + _SMOOTHING) / share)


@dataclass(frozen=True)
class Memory:
    examples: Examples
    golds: list[str | None]
    types: list[str]  # of the entity, or of the NIL where the label gave one

    @classmethod
    def of(
        cls, questions: Sequence[Question], examples: Examples, entities: Mapping[str, Entity]
    ) -> Memory:
        spans = [question.span for question in questions]
        types = [entities[s.gold].type if s.gold else (*s.nil_types, "")[0] for s in spans]
        return cls(examples, [span.gold for span in spans], types)

    def take(self, positions: np.ndarray) -> Memory:
        golds, types = ([column[at] for at in positions] for column in (self.golds, self.types))
        return Memory(self.examples.take(positions), golds, types)  # type: ignore[arg-type]

    @cached_property
    def meanings(self) -> dict[str, Counter[str | None]]:
        """What each name was labelled as. It makes aliases of names that no entity has."""
        meanings: dict[str, Counter[str | None]] = defaultdict(Counter)
        for key, gold in zip(self.examples.keys, self.golds, strict=True):
            meanings[key][gold] += 1
        return dict(meanings)

    @cached_property
    def _entities(self) -> _Classes:
        """Each name has a NIL of its own."""
        labels = [gold or (key,) for key, gold in zip(self.examples.keys, self.golds, strict=True)]
        return _Classes(labels, self.examples.slots)

    @cached_property
    def _types(self) -> _Classes:
        labels = [kind if gold else _NIL for kind, gold in zip(self.types, self.golds, strict=True)]
        return _Classes(labels, self.examples.slots)

    def recall(
        self, questions: Sequence[Question], asked: Examples, entities: Mapping[str, Entity]
    ) -> Columns:
        rows = Rows.of(questions)
        options = [
            (key, entity)
            for key, question in zip(asked.keys, questions, strict=True)
            for entity in (*question.candidates, None)
        ]
        owner = rows.spread(np.arange(len(questions)))
        slots = asked.slots[owner]
        classes = self._entities.number([entity or (key,) for key, entity in options])
        types = self._types.number(
            [entities[entity].type if entity else _NIL for _, entity in options]
        )
        counts = np.array([self.meanings.get(key, _UNSEEN)[entity] for key, entity in options])
        in_slot = self._entities.in_slot(_joined(classes[:, None], slots))
        type_lift = self._types.lift(types, slots)
        columns = {
            "labelled": np.log((counts + 1) / (rows.each(np.maximum, counts) + 1)),
            "name_count": counts,
            "name_share": (counts + 0.1) / rows.each(np.add, counts + 0.1),
            "name_total": rows.each(np.add, counts),
            "entity_count": self._entities.count(classes),
            "type_count": self._types.count(types),
            "entity_lift": self._entities.lift(classes, slots)[:, :-2].mean(1),
            "type_lift": type_lift[:, :-2].mean(1),
            **self._resemblance(classes, asked.terms, owner),
        }
        shares = (in_slot + 0.1) / rows.each(np.add, in_slot + 0.1)
        columns |= {f"slot_share_{slot}": column for slot, column in enumerate(shares.T[:-2])}
        columns |= {f"type_lift_{slot}": column for slot, column in enumerate(type_lift.T)}
        return {name: column.astype(np.float32) for name, column in columns.items()}

    @cached_property
    def _rarity(self) -> np.ndarray:
        spread = np.bincount(self.examples.terms.indices, minlength=BUCKETS)
        return np.log((len(self.golds) + 2) / (spread + 1)).astype(np.float32)

    def _weighted(self, classes: np.ndarray, bags: csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Unit TF-IDF weights, for terms that are made particular to each row's class."""
        owner = np.repeat(np.arange(len(classes)), np.diff(bags.indptr))
        weights = self._rarity[bags.indices]
        norms = np.sqrt(np.bincount(owner, weights**2))
        return weights / norms[owner], _joined(classes[owner], bags.indices)

    @cached_property
    def _postings(self) -> tuple[_Tally, csr_array]:
        bags = self.examples.terms
        weights, terms = self._weighted(self._entities.seen, bags)
        tally = _Tally(terms)
        shape = (len(self.golds), len(tally.counts))
        return tally, csr_array((weights, tally.place(terms), bags.indptr), shape).T.tocsr()

    def _resemblance(self, classes: np.ndarray, bags: csr_array, owner: np.ndarray) -> Columns:
        """Cosines with the labelled contexts of each row's own entity, and no others."""
        tally, postings = self._postings
        found = []
        for first in range(0, len(classes), _ROWS_AT_ONCE):
            part = bags[owner[first : first + _ROWS_AT_ONCE]]
            weights, terms = self._weighted(classes[first : first + _ROWS_AT_ONCE], part)
            shape = (part.shape[0], postings.shape[0])
            cosines = csr_array((weights, tally.place(terms), part.indptr), shape) @ postings
            found.append([cosines.max(1).toarray(), cosines.sum(1), cosines.power(3).sum(1)])
        nearest, total, close = np.concatenate(found, 1)
        mean = total / (self._entities.count(classes) + 1)
        return {"nearest": nearest, "resemblance": mean, "close": np.cbrt(close)}

    def nil_types(self, around: Sequence[Context]) -> list[str]:
        """The likeliest type of each mention, if it is NIL. Empty unless NIL labels had types."""
        counts = Counter(
            t for t, gold in zip(self.types, self.golds, strict=True) if t and not gold
        )
        if not counts:
            return [""] * len(around)
        asked, scores = Examples.of(around), []
        for kind, count in counts.items():
            lift = self._kinds.lift(self._kinds.number([kind] * len(asked.keys)), asked.slots)
            # The last two slots are the mention's own. The others overlap, so each counts less.
            scores.append(np.log(count) + lift[:, -2:].sum(1) + lift[:, :-2].sum(1) / 4)
        return [list(counts)[best] for best in np.argmax(scores, 0)]

    @cached_property
    def _kinds(self) -> _Classes:
        return _Classes([kind.partition("|")[0] for kind in self.types], self.examples.slots)

    def save(self, folder: Path) -> None:
        labels = {"keys": self.examples.keys, "golds": self.golds, "types": self.types}
        (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False), "utf-8")
        slots, terms = self.examples.slots, self.examples.terms
        np.savez_compressed(
            folder / "memory.npz", slots=slots, terms=terms.indices, ends=terms.indptr
        )

    @classmethod
    def load(cls, folder: Path) -> Memory:
        labels = json.loads((folder / "labels.json").read_bytes())
        with np.load(folder / "memory.npz") as saved:
            examples = Examples(
                labels["keys"], saved["slots"], _bags(saved["terms"], saved["ends"])
            )
        return cls(examples, labels["golds"], labels["types"])
