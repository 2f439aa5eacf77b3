"""Percentages and bootstrap intervals from per-document counts.

Every measure is a sum over documents divided by another, so one routine serves them all.
A measure with nothing to count, such as precision without a predicted boundary, is 0.
"""

from collections.abc import Sequence

import numpy as np

from topicloom.bootstrap import Estimate, bootstrap
from topicloom.segmentation.scores import Boundaries, Convention, Measure, TestScores, Windows

LOWER_IS_BETTER: frozenset[Measure] = frozenset({"pk", "windowdiff", "word_pk"})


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
    """The mean over `runs`, which are seeds of one model on one test set."""
    terms = np.stack([_terms(name, scores, convention) for scores in runs], axis=1)
    return bootstrap(terms, lambda sums: _percent(sums).mean(axis=0), seed)


def gain(
    name: Measure, runs: Sequence[TestScores], rivals: Sequence[TestScores], convention: Convention
) -> Estimate:
    """The points by which one model's seeds are better than another's, on the same documents."""
    terms = np.stack([_terms(name, scores, convention) for scores in [*runs, *rivals]], axis=1)
    sign = -1 if name in LOWER_IS_BETTER else 1

    def difference(sums: np.ndarray) -> np.ndarray:
        own, other = np.split(_percent(sums), [len(runs)])
        return sign * (own.mean(axis=0) - other.mean(axis=0))

    return bootstrap(terms, difference)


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
