"""Counts of errors and hits per document, from which `measures` makes percentages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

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

    # A probe compares two places, a window apart. Those that leave their document are masked.
    near = np.arange(len(cuts.gold))
    far = near + np.repeat(window, cuts.lengths)
    inside = far < np.repeat(cuts.offsets[1:], cuts.lengths)
    far = np.where(inside, far, near)
    in_gold, in_predicted = (
        running[far] - running for running in (cuts.gold.cumsum(), cuts.predicted.cumsum())
    )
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
        sizes, gold_starts, predicted_starts = [], [], []
        for document, starts in zip(gold, predicted, strict=True):
            units = len(document.units)
            if starts and not 0 <= min(starts) <= max(starts) < max(units, 1):
                raise ValueError(f"a predicted start lies outside document '{document.id}'")
            if by_word:
                places = [0, *accumulate(map(_word_count, document.units))]
                sizes.append(places[-1])
                gold_starts.append([places[start] for start in document.starts])
                predicted_starts.append([places[start] for start in starts])
            else:
                sizes.append(units)
                gold_starts.append(document.starts)
                predicted_starts.append(starts)
        lengths = np.array(sizes, dtype=np.int64)
        offsets = np.concatenate([[0], lengths.cumsum()])
        return cls(
            lengths, offsets, _marks(gold_starts, offsets), _marks(predicted_starts, offsets)
        )

    def per_document(self, flags: np.ndarray) -> np.ndarray:
        return np.diff(np.flatnonzero(flags).searchsorted(self.offsets))


def _marks(starts: list[list[int]], offsets: np.ndarray) -> np.ndarray:
    local = np.fromiter(chain.from_iterable(starts), dtype=np.int64)
    places = local + np.repeat(offsets[:-1], [len(found) for found in starts])
    marks = np.zeros(offsets[-1], dtype=bool)
    marks[places[local > 0]] = True
    return marks


def _word_count(unit: str) -> int:
    """At least 1, so that the boundaries on both sides of a wordless unit stay apart."""
    return max(sum(token[0].isalnum() for token in tokenize(unit)), 1)
