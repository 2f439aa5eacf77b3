"""Training a segmentation network, and tuning its threshold."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from topicloom.errors import UserError
from topicloom.segmentation import metrics
from topicloom.segmentation.batch import TOKEN_GROUPS, Batch
from topicloom.segmentation.examples import Examples, Labels
from topicloom.segmentation.network import Encoders
from topicloom.segmentation.neural import NeuralModel
from topicloom.segmentation.settings import NetworkSettings
from topicloom.segmentation.thresholds import quality, starts_above, tune_threshold
from topicloom.segmentation.windows import plan_windows
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.loop import fit
from topicloom.training.settings import Device

_OBSERVED_DOCUMENTS = 20_000  # enough for any statistic that a model keeps


def train_network(
    architecture: str,
    settings: NetworkSettings,
    encoders: Encoders,
    train: Examples,
    dev: Examples,
    device: Device = "auto",
    seed: int = 0,
    checkpoint: Checkpoint | None = None,
) -> NeuralModel:
    task = SegmentationTask.begin(architecture, settings, encoders, train, dev, device, seed)
    model = task.model
    history = fit(model.network, task, settings.training, model.device, seed, checkpoint)
    task.evaluate()  # leaves the threshold of the best weights
    model.card["training"] = {
        "documents": len(train),
        "parameters": sum(p.numel() for p in model.network.parameters() if p.requires_grad),
        "steps": history.steps,
        "threshold": None if model.decodes else model.network.threshold,
        "dev_curve": [(step, round(abs(score), 3)) for step, score in history.dev_curve],
    }
    return model


class SegmentationTask:
    def __init__(self, model: NeuralModel, train: Examples, dev: Examples) -> None:
        self.model, self.train, self.dev, self.gold = model, train, dev, list(dev.gold())
        settings = model.network.settings
        self.windows = plan_windows(train, settings.max_units, settings.max_tokens, margin=0)
        self.sizes = self.windows.tokens
        self.token_groups = TOKEN_GROUPS

    @classmethod
    def begin(
        cls,
        architecture: str,
        settings: NetworkSettings,
        encoders: Encoders,
        train: Examples,
        dev: Examples,
        device: Device,
        seed: int,
    ) -> SegmentationTask:
        """With a new network, which has seen the training set's labels and statistics."""
        for name, examples in (("training", train), ("dev", dev)):
            if not len(examples):
                raise UserError(
                    f"{architecture} has no {name} documents. A corpus to train on needs a `split` "
                    "with train and dev shares, and documents that overlap no test set."
                )
        observed = replace(train, positions=train.positions[:_OBSERVED_DOCUMENTS])
        torch.manual_seed(seed)
        labels = Labels.of(observed.gold())
        model = NeuralModel.build(architecture, settings, encoders, labels, device)
        model.network.observe(observed)
        dev = replace(dev, positions=dev.positions[: settings.max_dev_documents])
        return cls(model, train, dev)

    def collate(self, indices: list[int], rng: np.random.Generator) -> Batch:
        example, first, last, *_ = self.windows
        windows = [self.train[example[n]].window(first[n], last[n]) for n in indices]
        return self.model.collate(windows, rng, self.token_groups)

    def loss(self, batch: Batch, progress: float) -> Tensor:
        return self.model.network.loss(batch.to(self.model.device), progress)

    def evaluate(self) -> float:
        network, measure = self.model.network, self.model.network.settings.dev_measure
        predictions = self.model.predict_encoded(self.dev)
        starts = [prediction.starts for prediction in predictions]
        if not self.model.decodes:
            scores = [prediction.scores for prediction in predictions]
            network.threshold = tune_threshold(self.gold, scores, measure)
            starts = [starts_above(own, network.threshold) for own in scores]
        if measure == "topic_map" and predictions[0].topics is not None:
            topics = metrics.topics(self.gold, predictions, network.labels.topics)
            return 100 * sum(topics.average_precision) / max(sum(topics.segments), 1)
        return quality(self.gold, starts, measure)
