"""From a network's outputs to boundaries.

A cut is worth making if a boundary is likely to be just there, which boundary F1 rewards, or
somewhere near, which Pk does. The network estimates both.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from topicloom.documents import Segmented
from topicloom.segmentation.predictions import Prediction

_LIKELY = 0.5  # a cut within half a mean segment of a better one must be this probable
_SURE = 0.9  # and one that leaves a unit all by itself


def in_batches(documents: Sequence[Segmented], units: int) -> Iterator[list[Segmented]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.units)
        if size >= units:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def decode(
    logits: np.ndarray, documents: Sequence[Segmented], threshold: float
) -> list[Prediction]:
    """`logits` has a row for each unit of the documents, end to end."""
    exact, near = (1 + np.tanh(logits[:, :2].T / 2)) / 2
    worth = (exact + near) / 2
    predictions, first = [], 0
    for document in documents:
        own = slice(first, first := first + len(document.units))
        exact[own][:1] = 1
        predictions.append(Prediction(exact[own], _starts(exact[own], worth[own], threshold)))
    return predictions


def _starts(exact: np.ndarray, worth: np.ndarray, threshold: float) -> list[int]:
    count, cuts = len(exact), list[int]()
    reach = count / (2 * max(float(exact.sum()), 1))
    candidates = np.flatnonzero(worth[1:] > threshold) + 1
    for unit in candidates[np.argsort(-worth[candidates], kind="stable")].tolist():
        apart = min((abs(unit - cut) for cut in cuts), default=count)
        alone = min(apart, unit, count - unit) == 1
        if exact[unit] >= (_SURE if alone else _LIKELY if apart < reach else 0):
            cuts.append(unit)
    return [0, *sorted(cuts)]
