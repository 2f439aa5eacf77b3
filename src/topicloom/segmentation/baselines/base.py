"""What the baselines share: their constructor, and the way from a decision to a `Prediction`."""

from __future__ import annotations

from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from topicloom.documents import Segmented
from topicloom.encoders.vocabulary import Vocabulary
from topicloom.segmentation.baselines.settings import BaselineSettings
from topicloom.segmentation.predictions import Prediction

SettingsT = TypeVar("SettingsT", bound=BaselineSettings)


class Baseline(Generic[SettingsT]):
    def __init__(self, settings: SettingsT, seed: int, vocabulary: Vocabulary | None = None):
        self.settings = settings
        self.seed = seed
        self.vocabulary = vocabulary

    def given_count(self, document: Segmented) -> int | None:
        return len(document.sections) if self.settings.count_given and document.sections else None


def from_strengths(strengths: np.ndarray, cuts: ArrayLike, count: int | None = None) -> Prediction:
    """Rank the gaps before the units: `cuts` first, then the others, each by strength.

    Cuts score above one half and other gaps below. A `count` moves that line to give exactly
    so many segments.
    """
    units = len(strengths)
    chosen = np.zeros(units, dtype=bool)
    chosen[np.asarray(cuts, dtype=np.int64)] = True
    ranking = 1 + np.lexsort((-strengths[1:], ~chosen[1:]))
    kept = int(chosen[1:].sum()) if count is None else count - 1
    best, rest = ranking[:kept], ranking[kept:]
    scores = np.ones(units)
    scores[best] = np.linspace(1, 0.5, len(best) + 2)[1:-1]
    scores[rest] = np.linspace(0.5, 0, len(rest) + 2)[1:-1]
    return Prediction(scores, np.flatnonzero(scores > 0.5).tolist())
