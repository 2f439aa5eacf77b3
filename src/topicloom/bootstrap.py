"""95% intervals for a score made of sums over documents, by a seeded percentile bootstrap."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000
# A larger corpus is dealt at random into this many groups, which are resampled in place of its
# documents. A sum varies as much either way, and time and memory stay bounded.
MAX_GROUPS = 1000


class Estimate(NamedTuple):
    """A score and its 95% interval."""

    value: float
    low: float
    high: float


def bootstrap(
    counts: ArrayLike, score: Callable[[np.ndarray], np.ndarray], seed: int = 0
) -> Estimate:
    """`counts` has documents along its last axis. `score` gets their sums, with resamples along it.

    All rows of `counts` get the same resamples, so a difference between rows is a paired one.
    """
    terms = np.asarray(counts, dtype=float)
    value = float(score(terms.sum(axis=-1, keepdims=True))[0])
    documents = terms.shape[-1]
    if documents < 2:
        return Estimate(value, value, value)
    if documents > MAX_GROUPS:
        shuffled = terms[..., np.random.default_rng(seed).permutation(documents)]
        terms = np.add.reduceat(shuffled, np.arange(MAX_GROUPS) * documents // MAX_GROUPS, axis=-1)
    groups = terms.shape[-1]
    sums = terms.reshape(-1, groups).astype(np.float32) @ _draws(groups, seed)
    low, high = np.percentile(score(sums.reshape(*terms.shape[:-1], RESAMPLES)), [2.5, 97.5])
    return Estimate(value, min(float(low), value), max(float(high), value))


@lru_cache(maxsize=32)
def _draws(groups: int, seed: int) -> np.ndarray:
    """Groups x resamples: how often each resample draws each group."""
    picks = np.random.default_rng(seed).integers(groups, size=(groups, RESAMPLES))
    cells = (picks * RESAMPLES + np.arange(RESAMPLES)).ravel()
    return np.bincount(cells, minlength=picks.size).reshape(picks.shape).astype(np.float32)
