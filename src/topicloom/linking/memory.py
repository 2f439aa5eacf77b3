"""The evidence that labels add: how often a name meant each entity, and in what surroundings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from topicloom.linking.contexts import Context
from topicloom.linking.evidence import Columns, Rows
from topicloom.linking.index import Index
from topicloom.linking.questions import Question
from topicloom.linking.terms import BUCKETS, bucket
from topicloom.readers.knowledge_base import Entity

_NIL = "NIL"  # as a type
_UNSEEN = Counter[str | None]()
_VIEWS = ("words", "characters", "local", "associates")
_MAX_SENSES = 3  # of a neighbouring name, for its descriptions to count
_SMOOTHING = 3.0
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Examples:
    """Mentions, with their surroundings as hashes: a saved model holds no training text."""

    keys: list[str]
    slots: np.ndarray  # mentions x slots
    views: dict[str, csr_array]  # mentions x BUCKETS, for each way of seeing the surroundings

    @classmethod
    def of(cls, around: Sequence[Context], index: Index) -> Examples:
        senses = {name: index.names.table[name] for one in around for name in one.neighbours}
        senses = {name: ids for name, ids in senses.items() if len(ids) <= _MAX_SENSES}
        named = {name: [*chain(*map(index.named, ids))] for name, ids in senses.items()}
        slots = _slots(around)
        views = {
            "words": (map(bucket, [*c.terms, *(f"<{n}>" for n in c.neighbours)]) for c in around),
            "characters": (map(bucket, c.characters) for c in around),
            "local": (
                map(bucket, [*c.near_terms, *(f"{n} {s}" for n, s in enumerate(c.slots[:-2]))])
                for c in around
            ),
            "associates": (
                map(bucket, chain(c.neighbours, *(named.get(name, ()) for name in c.neighbours)))
                for c in around
            ),
        }
        return cls(
            [one.key for one in around], slots, {view: _bags(views[view]) for view in _VIEWS}
        )

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        keys = [key for part in parts for key in part.keys]
        views = {view: vstack([part.views[view] for part in parts], "csr") for view in _VIEWS}
        return cls(keys, np.concatenate([part.slots for part in parts]), views)

    def take(self, positions: np.ndarray) -> Examples:
        keys = [self.keys[position] for position in positions]
        views = {view: bags[positions] for view, bags in self.views.items()}
        return Examples(keys, self.slots[positions], views)


def _slots(around: Sequence[Context]) -> np.ndarray:
    slots = np.array([[*map(bucket, one.slots)] for one in around])
    return slots + BUCKETS * np.arange(slots.shape[1])


def _bags(buckets: Iterable[Iterable[int]]) -> csr_array:
    bags = [sorted(set(own)) for own in buckets]
    return _sparse(np.fromiter(chain(*bags), np.int32), np.cumsum([0, *map(len, bags)]))


def _sparse(terms: np.ndarray, ends: np.ndarray) -> csr_array:
    places = terms.astype(np.int32), ends.astype(np.int32)
    return csr_array((np.ones(len(terms), bool), *places), (len(ends) - 1, BUCKETS))


def _joined(classes: np.ndarray, features: np.ndarray) -> np.ndarray:
    return (classes.astype(np.int64) << 32) + features


def _place(known: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Where each stands among the sorted `known`; one past the end if it is not there."""
    places = np.searchsorted(known, numbers)
    if len(known):
        places[known.take(places, mode="clip") != numbers] = len(known)
    return places


class _Tally:
    """How often each number occurs."""

    def __init__(self, numbers: np.ndarray) -> None:
        self.numbers, counts = np.unique(numbers, return_counts=True)
        self.counts = np.append(counts, 0)

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        return self.counts[_place(self.numbers, numbers)]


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


def _parts(rows: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, rows, _ROWS_AT_ONCE))


def _distinct_terms(classes: np.ndarray, bags: csr_array) -> np.ndarray:
    """Each class with each of its terms, sorted. In place, since these are the largest arrays."""
    terms = _joined(classes, np.zeros_like(classes)).repeat(np.diff(bags.indptr))
    terms += bags.indices
    terms.sort()
    return terms[np.append(True, terms[1:] != terms[:-1])[: len(terms)]]


class _Postings:
    """TF-IDF vectors whose terms are particular to a class: only its own examples are compared."""

    def __init__(self, classes: np.ndarray, bags: csr_array) -> None:
        spread = np.bincount(bags.indices, minlength=BUCKETS)
        self.rarity = np.log((len(classes) + 2) / (spread + 1)).astype(np.float32)
        self.terms = _distinct_terms(classes, bags)
        parts = (self._vectors(classes[part], bags[part]) for part in _parts(len(classes)))
        self.examples = vstack([*parts], "csr").T.tocsr()

    def _vectors(self, classes: np.ndarray, bags: csr_array) -> csr_array:
        owner = np.repeat(np.arange(len(classes)), np.diff(bags.indptr))
        weights = self.rarity[bags.indices]
        weights /= np.sqrt(np.bincount(owner, weights**2))[owner]
        places = _place(self.terms, _joined(classes[owner], bags.indices)).astype(np.int32)
        return csr_array((weights, places, bags.indptr), (len(classes), len(self.terms) + 1))

    def compare(self, classes: np.ndarray, bags: csr_array, owner: np.ndarray) -> np.ndarray:
        """For each row: the largest cosine with its class's examples, their sum, their 3-norm."""
        found = []
        for part in _parts(len(classes)):
            cosines = self._vectors(classes[part], bags[owner[part]]) @ self.examples
            rows = np.repeat(np.arange(cosines.shape[0]), np.diff(cosines.indptr))
            largest = np.zeros(cosines.shape[0])
            np.maximum.at(largest, rows, cosines.data)
            total, cubes = (np.bincount(rows, cosines.data**n, len(largest)) for n in (1, 3))
            found.append([largest, total, np.cbrt(cubes)])
        return np.concatenate(found, 1)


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

    @classmethod
    def joined(cls, parts: Sequence[Memory]) -> Memory:
        golds = [gold for part in parts for gold in part.golds]
        types = [kind for part in parts for kind in part.types]
        return cls(Examples.joined([part.examples for part in parts]), golds, types)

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
        }
        for view, postings in self._postings.items():
            nearest, total, close = postings.compare(classes, asked.views[view], owner)
            columns[f"nearest_{view}"], columns[f"close_{view}"] = nearest, close
            columns[f"resemblance_{view}"] = total / (columns["entity_count"] + 1)
        shares = (in_slot + 0.1) / rows.each(np.add, in_slot + 0.1)
        columns |= {f"slot_share_{slot}": column for slot, column in enumerate(shares.T[:-2])}
        columns |= {f"type_lift_{slot}": column for slot, column in enumerate(type_lift.T)}
        return {name: column.astype(np.float32) for name, column in columns.items()}

    @cached_property
    def _postings(self) -> dict[str, _Postings]:
        views = self.examples.views.items()
        return {view: _Postings(self._entities.seen, bags) for view, bags in views}

    def nil_types(self, around: Sequence[Context]) -> list[str]:
        """The likeliest type of each mention, if it is NIL. Empty unless NIL labels had types."""
        counts = Counter(
            t for t, gold in zip(self.types, self.golds, strict=True) if t and not gold
        )
        if not counts:
            return [""] * len(around)
        slots, scores = _slots(around), []
        for kind, count in counts.items():
            lift = self._kinds.lift(self._kinds.number([kind] * len(slots)), slots)
            # The last two slots are the mention's own. The others overlap, so each counts less.
            scores.append(np.log(count) + lift[:, -2:].sum(1) + lift[:, :-2].sum(1) / 4)
        return [list(counts)[best] for best in np.argmax(scores, 0)]

    @cached_property
    def _kinds(self) -> _Classes:
        return _Classes([kind.partition("|")[0] for kind in self.types], self.examples.slots)

    def save(self, folder: Path) -> None:
        labels = {"keys": self.examples.keys, "golds": self.golds, "types": self.types}
        (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False), "utf-8")
        arrays: dict[str, Any] = {"slots": self.examples.slots}
        for view, bags in self.examples.views.items():
            arrays |= {view: bags.indices, f"{view}_ends": bags.indptr}
        np.savez_compressed(folder / "memory.npz", **arrays)

    @classmethod
    def load(cls, folder: Path) -> Memory:
        labels = json.loads((folder / "labels.json").read_bytes())
        with np.load(folder / "memory.npz") as saved:
            views = {view: _sparse(saved[view], saved[f"{view}_ends"]) for view in _VIEWS}
            examples = Examples(labels["keys"], saved["slots"], views)
        return cls(examples, labels["golds"], labels["types"])
