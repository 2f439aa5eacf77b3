"""What every segmentation model, trained or not, returns for a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from topicloom.documents import Segmented


@dataclass(frozen=True, slots=True)
class Prediction:
    scores: np.ndarray  # per unit, from 0 to 1: how likely it opens a segment; 1 for the first
    starts: list[int]  # the units that open a segment, in order, from 0
    topics: np.ndarray | None = None  # units x topic classes, from labelling models


class Predictor(Protocol):
    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]: ...
