"""From a network's outputs to boundaries.

A cut is worth making if a boundary is likely to be just there, which boundary F1 rewards, or
somewhere near, which Pk does. The network estimates both.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from topicloom.documents import Segmented
from topicloom.segmentation.predictions import Prediction

_LIKELY = 0.5  # a cut within half a mean segment of a better one must be this probable
_SURE = 0.9  # and one that leaves a unit all by itself
_F1_GAINS = 0.25  # from a cut this probable: half the F1 that is reached
_EVEN_UNITS = 12  # in a mean segment, at which a cut moves Pk and F1 equally

Worth = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of each cut, from "there" and "near"


def evenly(exact: np.ndarray, near: np.ndarray) -> np.ndarray:
    return (exact + near) / 2


def by_length(exact: np.ndarray, near: np.ndarray) -> np.ndarray:
    """A cut moves F1 as much anywhere, but it moves Pk more where the segments are long."""
    return near + (exact - _F1_GAINS) * _EVEN_UNITS * exact.sum() / max(len(exact), 1)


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
    logits: np.ndarray, documents: Sequence[Segmented], threshold: float, worth: Worth = evenly
) -> list[Prediction]:
    """`logits` has a row for each unit of the documents, end to end."""
    exact, near = (1 + np.tanh(logits[:, :2].T / 2)) / 2
    predictions, first = [], 0
    for document in documents:
        own = slice(first, first := first + len(document.units))
        exact[own][:1] = 1
        starts = _starts(exact[own], worth(exact[own], near[own]), threshold)
        predictions.append(Prediction(exact[own], starts))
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
