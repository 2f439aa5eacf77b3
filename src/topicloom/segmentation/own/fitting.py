"""Training a tier with the project's loop: from the corpora, or further on a user's documents."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from topicloom.documents import Segmented
from topicloom.segmentation.network import weighted_mean
from topicloom.segmentation.own.accurate import AccurateNetwork
from topicloom.segmentation.own.decoding import decode
from topicloom.segmentation.own.head import OUTPUTS
from topicloom.segmentation.own.lessons import as_shown, cropped
from topicloom.segmentation.own.model import TorchModel, tensors
from topicloom.segmentation.thresholds import quality
from topicloom.training.devices import moved
from topicloom.training.loop import History, fit
from topicloom.training.settings import TrainingSettings

log = logging.getLogger(__name__)

Lesson = Callable[[np.random.Generator], Segmented]
_LOSS_WEIGHTS = np.array([1, 0.7, 0.5, 0.3], np.float32)  # in the order of the head's outputs
_THRESHOLDS = np.arange(0.2, 0.71, 0.025).round(3).tolist()


def train_tier(
    model: TorchModel,
    lessons: Sequence[Lesson],
    dev: Mapping[str, Sequence[Segmented]],
    training: TrainingSettings,
    seed: int,
) -> None:
    """Leaves `model` with the weights and the threshold that do best over the `dev` sets."""
    task = BoundaryTask(model, lessons, dev, seed)
    task.finish(fit(model.network, task, training, model.device, seed))


def fine_tune(
    model: TorchModel,
    train: Sequence[Segmented],
    dev: Sequence[Segmented],
    training: TrainingSettings,
    seed: int,
) -> None:
    model.partner = None  # it would go on cutting as it always did
    network = model.network
    # A lesson is cropped at random, so a long document gives several.
    lessons = [
        lambda _, document=document: document
        for document in train
        for _ in range(0, len(document.units), network.settings.max_units)
    ]
    with ExitStack() as stack:
        if isinstance(network, AccurateNetwork):
            units = (unit for document in (*train, *dev) for unit in document.units)
            stack.enter_context(network.sentences.remembering(units))
        train_tier(model, lessons, {"dev": dev}, training, seed)


class BoundaryTask:
    def __init__(
        self,
        model: TorchModel,
        lessons: Sequence[Lesson],
        dev: Mapping[str, Sequence[Segmented]],
        seed: int,
    ) -> None:
        self.model, self.lessons, self.dev = model, lessons, dev
        # Units lie end to end, so one size for all costs no padding, and mixes the corpora.
        rng = np.random.default_rng(seed)
        sample = [self._drawn(n, rng) for n in rng.integers(len(lessons), size=500)]
        self.sizes = np.full(len(lessons), np.mean([len(each.units) for each in sample]))

    def _drawn(self, index: int, rng: np.random.Generator) -> Segmented:
        return cropped(self.lessons[index](rng), self.model.network.settings.max_units, rng)

    def collate(self, indices: list[int], rng: np.random.Generator) -> dict[str, Tensor]:
        return self.batch([self._drawn(index, rng) for index in indices], rng)

    def batch(self, gold: list[Segmented], rng: np.random.Generator) -> dict[str, Tensor]:
        shown = [as_shown(document, rng) for document in gold]
        targets, weights = map(
            np.concatenate, zip(*map(_targets, gold, shown, strict=True), strict=True)
        )
        return tensors(self.model.network.inputs(shown) | {"targets": targets, "weights": weights})

    def loss(self, batch: dict[str, Tensor], progress: float) -> Tensor:
        inputs = moved(batch, self.model.device)
        targets, weights = inputs.pop("targets"), inputs.pop("weights")
        return boundary_loss(self.model.network(**inputs), targets, weights)

    @torch.no_grad()
    def evaluate(self) -> float:
        """Boundary F1 less Pk, at the best threshold."""
        scores = np.zeros((len(self.dev), len(_THRESHOLDS), 2))
        for own, gold in zip(scores, self.dev.values(), strict=True):
            logits = self.model.logits([replace(each, sections=[]) for each in gold])
            for row, threshold in zip(own, _THRESHOLDS, strict=True):
                starts = [
                    found.starts for found in decode(logits, gold, threshold, self.model.worth)
                ]
                row[:] = quality(gold, starts, "pk"), quality(gold, starts, "f1")
        overall = scores.sum(2).mean(0)
        self.model.threshold = _THRESHOLDS[overall.argmax()]
        for name, (pk, f1) in zip(self.dev, scores[:, overall.argmax()], strict=True):
            log.info("%s: Pk %.1f, F1 %.1f", name, -pk, f1)
        return float(overall.max())

    def finish(self, history: History) -> None:
        """Set the threshold for the weights that were kept, and say how they were made."""
        self.evaluate()
        self.model.card["training"] = {
            "parameters": sum(weights.numel() for weights in self.model.trained().values()),
            "steps": history.steps,
            "threshold": self.model.threshold,
            "dev_curve": [(step, round(score, 3)) for step, score in history.dev_curve],
        }


def boundary_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits.float(), targets, reduction="none")
    return weighted_mean(losses, weights)


def _targets(gold: Segmented, shown: Segmented) -> tuple[np.ndarray, np.ndarray]:
    """Units x outputs: what the head should say, and how much each answer counts."""
    count = len(gold.units)
    targets = np.zeros((count, OUTPUTS), np.float32)
    starts = [section.start for section in gold.sections[1:] if section.level <= 1]
    if starts:
        targets[starts, 0] = 1
        # Of the windows of Pk that a cut here would fall in, the share that hold a boundary.
        window = max(round(count / (2 * len(starts) + 2)), 2)
        distances = np.abs(np.arange(count)[:, None] - starts).min(1)
        targets[:, 1] = np.maximum(1 - distances / window, 0)
    targets[gold.starts, 2] = 1
    targets[gold.paragraphs, 3] = 1
    weights = np.tile(_LOSS_WEIGHTS, (count, 1))
    weights[0] = 0
    if shown.paragraphs or not gold.paragraphs:
        weights[:, 3] = 0
    return targets, weights
