"""The two baselines that read no text."""

from collections.abc import Sequence

import numpy as np

from topicloom.documents import Segmented
from topicloom.segmentation.baselines.base import Baseline, from_strengths
from topicloom.segmentation.baselines.settings import BaselineSettings
from topicloom.segmentation.predictions import Prediction

UNLABELLED_RATE = 0.1  # for documents with no sections to measure a rate on


class RandomBoundaries(Baseline[BaselineSettings]):
    """Koshorek 2018: cut each gap with probability 1 / (mean gold segment length)."""

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        shapes = [(len(doc.units), len(doc.sections), self.given_count(doc)) for doc in documents]
        labelled_units = sum(units for units, sections, _ in shapes if sections)
        segments = sum(sections for _, sections, _ in shapes)
        rate = segments / labelled_units if segments else UNLABELLED_RATE
        generator = np.random.default_rng(self.seed)
        predictions = []
        for units, _, count in shapes:
            draws = generator.random(units)
            predictions.append(from_strengths(draws, np.flatnonzero(draws > 1 - rate), count))
        return predictions


class NoBoundaries(Baseline[BaselineSettings]):
    """One segment. Asked for more, it halves the document, then each half, and so on."""

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        return [
            from_strengths(_halving(len(document.units)), [], self.given_count(document))
            for document in documents
        ]


def _halving(units: int) -> np.ndarray:
    strengths = np.zeros(units)
    for depth in range(units.bit_length(), 0, -1):
        strengths[np.arange(2**depth) * units // 2**depth] = -depth
    return strengths
