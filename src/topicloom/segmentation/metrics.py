"""Counts of errors and hits per document, from which `measures` makes percentages."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from itertools import chain

import numpy as np

from topicloom.documents import Segmented
from topicloom.encoders.words import tokenize
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.scores import Boundaries, Convention, Topics, Windows


def score(
    gold: Sequence[Segmented],
    predicted: Sequence[list[int]],
    convention: Convention,
    *,
    by_word: bool = False,
) -> Windows:
    """Pk and WindowDiff counts. `predicted` lists the units that open a segment."""
    cuts = _Cuts.of(gold, predicted, by_word)
    window = _window_sizes(cuts.lengths, cuts.per_document(cuts.gold) + 1, convention)
    probes = np.maximum(cuts.lengths - window, 0)
    in_gold = cuts.spanned(cuts.gold, window, probes)
    in_predicted = cuts.spanned(cuts.predicted, window, probes)
    return Windows(
        probes=probes.tolist(),
        pk=cuts.per_document((in_gold > 0) != (in_predicted > 0)).tolist(),
        windowdiff=cuts.per_document(in_gold != in_predicted).tolist(),
    )


def boundaries(gold: Sequence[Segmented], predicted: Sequence[list[int]]) -> Boundaries:
    cuts = _Cuts.of(gold, predicted, by_word=False)
    return Boundaries(
        gold=cuts.per_document(cuts.gold).tolist(),
        predicted=cuts.per_document(cuts.predicted).tolist(),
        hits=cuts.per_document(cuts.gold & cuts.predicted).tolist(),
    )


def topics(
    gold: Sequence[Segmented], predictions: Sequence[Prediction], classes: list[str]
) -> Topics:
    """SECTOR's labelling counts. With one right class, average precision is 1 / its rank."""
    columns = {label: column for column, label in enumerate(classes) if label}
    ranks = [
        _label_ranks(document, prediction, columns)
        for document, prediction in zip(gold, predictions, strict=True)
    ]
    return Topics(
        segments=[len(found) for found in ranks],
        hits=[found.count(1) for found in ranks],
        average_precision=[sum(1 / rank for rank in found) for found in ranks],
    )


def _label_ranks(document: Segmented, prediction: Prediction, columns: dict[str, int]) -> list[int]:
    if prediction.topics is None:
        raise ValueError(f"the prediction for '{document.id}' has no topic scores")
    edges = np.array([*prediction.starts, len(document.units)])
    ranks = []
    for section, (start, end) in zip(document.sections, document.spans, strict=True):
        if section.label in columns:
            best = np.diff(edges.clip(start, end)).argmax()
            scores = prediction.topics[edges[best] : edges[best + 1]].mean(axis=0)
            order = np.argsort(-scores, kind="stable").tolist()
            ranks.append(order.index(columns[section.label]) + 1)
    return ranks


def _window_sizes(lengths: np.ndarray, segments: np.ndarray, convention: Convention) -> np.ndarray:
    if convention == "koshorek":
        sizes = np.maximum(np.rint(lengths / (2 * segments)), 2)
    elif convention == "sector":
        mean_length = lengths.sum() / max(segments[lengths > 0].sum(), 1)
        sizes = np.full(len(lengths), max(np.floor(mean_length / 2 + 0.5), 2))  # as Java rounds
    else:
        sizes = np.maximum(np.rint((lengths - 1) / (2 * np.maximum(segments - 1, 1))), 1)
    return sizes.astype(np.int64)


@dataclass(frozen=True)
class _Cuts:
    """A whole corpus end to end: per unit (or word), whether a boundary comes before it."""

    lengths: np.ndarray
    offsets: np.ndarray
    gold: np.ndarray
    predicted: np.ndarray

    @classmethod
    def of(cls, gold: Sequence[Segmented], predicted: Sequence[list[int]], by_word: bool) -> _Cuts:
        if len(gold) != len(predicted):
            raise ValueError(f"{len(gold)} documents have {len(predicted)} predictions")
        lengths = _lengths([document.units for document in gold])
        sections = [document.sections for document in gold]
        gold_starts = np.fromiter([each.start for own in sections for each in own], np.int64)
        starts = np.fromiter(chain.from_iterable(predicted), np.int64)
        owners = _owners(predicted)
        if len(outside := owners[(starts < 0) | (starts >= np.maximum(lengths, 1)[owners])]):
            raise ValueError(f"a predicted start lies outside document '{gold[outside[0]].id}'")

        offsets = np.concatenate([[0], lengths.cumsum()])
        places = [
            (local + offsets[owner])[local > 0]
            for local, owner in ((gold_starts, _owners(sections)), (starts, owners))
        ]
        if by_word:
            words = np.cumsum([0, *(_word_count(unit) for each in gold for unit in each.units)])
            offsets, places = words[offsets], [words[own] for own in places]
        marks = np.zeros((2, offsets[-1]), dtype=bool)
        marks[0, places[0]] = marks[1, places[1]] = True
        return cls(np.diff(offsets), offsets, *marks)

    def per_document(self, flags: np.ndarray) -> np.ndarray:
        counts, filled = np.zeros(len(self.lengths), np.int64), self.lengths > 0
        counts[filled] = np.add.reduceat(flags, self.offsets[:-1][filled], dtype=np.int32)
        return counts

    def spanned(self, marks: np.ndarray, window: np.ndarray, probes: np.ndarray) -> np.ndarray:
        """For the probe from each place, the boundaries up to a window on. 0 where there is none.

        Each boundary raises a run of probes, so only the ends of those runs are worked out.
        """
        places = np.flatnonzero(marks)
        counts = np.diff(places.searchsorted(self.offsets))
        first = self.offsets[:-1].repeat(counts)
        # The sums stay between 0 and the window, so steps that wrap round do no harm.
        steps = np.zeros(len(marks), np.min_scalar_type(window.max(initial=0)))
        one = steps.dtype.type(1)
        np.add.at(steps, np.maximum(places - window.repeat(counts), first), one)
        np.subtract.at(steps, np.minimum(places, first + probes.repeat(counts)), one)
        return steps.cumsum(dtype=steps.dtype)


def _lengths(lists: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, lists), np.int64)


def _owners(lists: Sequence[Sized]) -> np.ndarray:
    """For each item of the lists end to end, the number of its list."""
    return np.arange(len(lists)).repeat(_lengths(lists))


def _word_count(unit: str) -> int:
    """At least 1, so that the boundaries on both sides of a wordless unit stay apart."""
    return max(sum(token[0].isalnum() for token in tokenize(unit)), 1)
