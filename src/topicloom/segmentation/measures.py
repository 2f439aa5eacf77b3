"""Percentages and bootstrap intervals from per-document counts.

Every measure is a sum over documents divided by another, so one routine serves them all.
A measure with nothing to count, such as precision without a predicted boundary, is 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topicloom.segmentation.scores import Boundaries, Convention, Measure, TestScores, Windows

LOWER_IS_BETTER: frozenset[Measure] = frozenset({"pk", "windowdiff", "word_pk"})
RESAMPLES = 1000
# A larger corpus is dealt at random into this many groups, which are resampled in place of its
# documents. A sum varies as much either way, and time and memory stay bounded.
MAX_GROUPS = 1000


class Estimate(NamedTuple):
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float


def available(name: Measure, scores: TestScores) -> bool:
    """Whether `scores` holds the counts that the measure is made of."""
    if name in ("topic_f1", "topic_map"):
        return scores.topics is not None and any(scores.topics.segments)
    return name != "word_pk" or scores.word_windows is not None


def measure(name: Measure, scores: TestScores, convention: Convention) -> float:
    return _total(_terms(name, scores, convention))


def pk(windows: Windows, convention: Convention) -> float:
    return _total(_window_terms(windows.pk, windows.probes, convention))


def f1(boundaries: Boundaries) -> float:
    return _total(_f1_terms(boundaries))


def estimate(
    name: Measure, runs: Sequence[TestScores], convention: Convention, seed: int = 0
) -> Estimate:
    """The mean over `runs` (seeds of one model on one test set), with a percentile bootstrap
    over documents in which every run gets the same resamples."""
    terms = np.stack([_terms(name, scores, convention) for scores in runs], axis=1)
    value = float(_percent(terms.sum(axis=-1)).mean())
    documents = terms.shape[-1]
    if documents < 2:
        return Estimate(value, value, value)
    if documents > MAX_GROUPS:
        shuffled = terms[..., np.random.default_rng(seed).permutation(documents)]
        terms = np.add.reduceat(shuffled, np.arange(MAX_GROUPS) * documents // MAX_GROUPS, axis=-1)
    groups = terms.shape[-1]
    sums = terms.reshape(-1, groups).astype(np.float32) @ _draws(groups, seed)
    resampled = _percent(sums.reshape(2, len(runs), RESAMPLES)).mean(axis=0)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(value, min(float(low), value), max(float(high), value))


@lru_cache(maxsize=32)
def _draws(groups: int, seed: int) -> np.ndarray:
    """Groups x resamples: how often each resample draws each group."""
    picks = np.random.default_rng(seed).integers(groups, size=(groups, RESAMPLES))
    cells = (picks * RESAMPLES + np.arange(RESAMPLES)).ravel()
    return np.bincount(cells, minlength=picks.size).reshape(picks.shape).astype(np.float32)


def _terms(name: Measure, scores: TestScores, convention: Convention) -> np.ndarray:
    """2 x documents: what each document adds to the numerator and to the denominator."""
    windows, found = scores.windows, scores.boundaries
    match name:
        case "pk":
            return _window_terms(windows.pk, windows.probes, convention)
        case "windowdiff":
            return _window_terms(windows.windowdiff, windows.probes, convention)
        case "word_pk" if scores.word_windows:
            return _window_terms(scores.word_windows.pk, scores.word_windows.probes, convention)
        case "precision":
            return np.array([found.hits, found.predicted], dtype=float)
        case "recall":
            return np.array([found.hits, found.gold], dtype=float)
        case "f1":
            return _f1_terms(found)
        case "unit_f1":  # each document's first unit is one more gold, predicted and hit
            return _f1_terms(found) + 2
        case "topic_f1" if scores.topics:  # with one label a segment, micro F1 is accuracy
            return np.array([scores.topics.hits, scores.topics.segments], dtype=float)
        case "topic_map" if scores.topics:
            return np.array([scores.topics.average_precision, scores.topics.segments], dtype=float)
    raise ValueError(f"these scores hold no counts for {name}")


def _window_terms(errors: list[int], probes: list[int], convention: Convention) -> np.ndarray:
    terms = np.array([errors, probes], dtype=float)
    if convention == "koshorek":
        return terms
    # As in segeval, a document that is too short for a probe counts as free of errors.
    return np.array([terms[0] / np.maximum(terms[1], 1), np.ones(len(probes))])


def _f1_terms(found: Boundaries) -> np.ndarray:
    hits, gold, predicted = np.array([found.hits, found.gold, found.predicted], dtype=float)
    return np.array([2 * hits, gold + predicted])


def _total(terms: np.ndarray) -> float:
    return float(_percent(terms.sum(axis=-1)))


def _percent(sums: np.ndarray) -> np.ndarray:
    return 100 * sums[0] / np.maximum(sums[1], 1)  # denominators are counts
