"""What the baselines share: their constructor, and the way from a decision to a `Prediction`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from topicloom.documents import Segmented
from topicloom.encoders.vocabulary import Vocabulary
from topicloom.segmentation.baselines.settings import BaselineSettings
from topicloom.segmentation.predictions import Prediction

WINDOW = 1000  # units that a quadratic method sees at once
MARGIN = 100  # units at a window's inner edges that serve as context only


class Baseline[SettingsT: BaselineSettings]:
    def __init__(self, settings: SettingsT, seed: int, vocabulary: Vocabulary | None = None):
        self.settings = settings
        self.seed = seed
        self.vocabulary = vocabulary

    def given_count(self, document: Segmented) -> int | None:
        return len(document.sections) if self.settings.count_given and document.sections else None


class WindowedBaseline[SettingsT: BaselineSettings](Baseline[SettingsT], ABC):
    """A method that compares all units with each other, so reads long documents in windows."""

    @abstractmethod
    def segment(self, units: list[str], count: int | None) -> tuple[np.ndarray, np.ndarray]:
        """For two units or more: the strength of the gap before each, and the gaps to cut."""

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        return [self._predict(document.units, self.given_count(document)) for document in documents]

    def _predict(self, units: list[str], count: int | None) -> Prediction:
        if len(units) < 2:
            return from_strengths(np.zeros(len(units)), [])
        if len(units) <= WINDOW:
            return from_strengths(*self.segment(units, count), count)
        strengths, cuts = np.zeros(len(units)), []
        for start in range(0, len(units), WINDOW - 2 * MARGIN):
            end = min(start + WINDOW - 2 * MARGIN, len(units))
            first = min(max(start - MARGIN, 0), len(units) - WINDOW)
            local_strengths, local_cuts = self.segment(units[first : first + WINDOW], None)
            strengths[start:end] = local_strengths[start - first : end - first]
            cuts += [cut for cut in (local_cuts + first).tolist() if start <= cut < end]
        return from_strengths(strengths, cuts, count)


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
