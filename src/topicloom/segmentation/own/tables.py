"""The shipped tiers as rows of the workflow's tables, where they need no training job."""

from collections.abc import Sequence
from functools import cached_property

from topicloom.documents import Segmented
from topicloom.segmentation.baselines.base import Baseline
from topicloom.segmentation.baselines.settings import BaselineSettings
from topicloom.segmentation.loading import load_predictor
from topicloom.segmentation.predictions import Prediction, Predictor


class Fast(Baseline[BaselineSettings]):
    tier = "fast"

    @cached_property
    def _predictor(self) -> Predictor:
        return load_predictor(self.tier, "cpu")

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        """Without the paragraph breaks, which the other models of a table don't see either."""
        return self._predictor.predict([Segmented(each.id, each.units) for each in documents])


class Accurate(Fast):
    tier = "accurate"
