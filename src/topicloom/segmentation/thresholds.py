"""Turning boundary probabilities into segments, at a threshold tuned on dev."""

from collections.abc import Sequence

import numpy as np

from topicloom.documents import Segmented
from topicloom.segmentation import measures, metrics

# Candidates cut from a third to twice as often as the gold does. Lower would let a weak model
# win on Pk by never cutting; a fixed grid would miss models whose scores aren't calibrated.
_CUT_RATES = [*np.geomspace(1 / 3, 2, 21).tolist(), 1.0]


def starts_above(scores: np.ndarray, threshold: float) -> list[int]:
    return [0, *(1 + np.flatnonzero(scores[1:] > threshold)).tolist()]


def quality(gold: Sequence[Segmented], starts: Sequence[list[int]], measure: str) -> float:
    """Boundary F1, or Koshorek's Pk negated, so that higher is better."""
    if measure == "f1":
        return measures.f1(metrics.boundaries(gold, starts))
    return -measures.pk(metrics.score(gold, starts, "koshorek"), "koshorek")


def tune_threshold(gold: Sequence[Segmented], scores: Sequence[np.ndarray], measure: str) -> float:
    ranked = np.sort(np.concatenate([[1.0, 0.0], *(own[1:] for own in scores)]))[::-1]
    boundaries = sum(len(document.sections) - 1 for document in gold)
    cuts = np.unique(
        np.round(np.multiply(_CUT_RATES, boundaries)).astype(int).clip(0, len(ranked) - 2)
    )
    candidates = ((ranked[cuts] + ranked[cuts + 1]) / 2).tolist()
    return max(
        candidates, key=lambda t: quality(gold, [starts_above(own, t) for own in scores], measure)
    )
