"""Training a summariser with the project's loop."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.summarization.examples import IGNORED, Batch, Example, collate
from topicloom.summarization.network import Network
from topicloom.summarization.settings import FittingSettings
from topicloom.summarization.states import States
from topicloom.training.batches import sorted_batches
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import attention_kernel, mixed_precision, moved, quickest_dtype
from topicloom.training.loop import History, fit


def train_network(
    network: Network,
    train: Sequence[Example],
    dev: Sequence[Example],
    settings: FittingSettings,
    device: torch.device,
    seed: int,
    checkpoint: Checkpoint | None = None,
    frozen: States | None = None,
) -> History:
    """Given the `frozen` backbone's states, only the graph modules learn."""
    task = SummaryTask(network, train, dev, settings, device, frozen)
    task.unlock()
    return fit(network, task, settings.training, device, seed, checkpoint, task.paces)


def _set_dropout(backbone: nn.Module, share: float) -> None:
    """transformers keeps it in modules (T5) or in plain attributes (BART)."""
    for module in backbone.modules():
        for name in ("p", "dropout", "activation_dropout"):
            if isinstance(getattr(module, name, None), float):
                setattr(module, name, share)


class SummaryTask:
    def __init__(
        self,
        network: Network,
        train: Sequence[Example],
        dev: Sequence[Example],
        settings: FittingSettings,
        device: torch.device,
        frozen: States | None = None,
    ) -> None:
        self.network, self.train, self.dev = network, train, dev
        self.settings, self.device, self.frozen = settings, device, frozen
        self.sizes, self.paces = _sizes(train), {"graphs": settings.graph_pace}

    def unlock(self) -> None:
        """Choose what learns, and the backbone's dropout."""
        backbone = self.network.backbone
        if self.frozen:
            backbone.requires_grad_(False).to(quickest_dtype(self.device))
        elif not self.settings.tune_embeddings:
            for table in (backbone.get_input_embeddings(), backbone.lm_head):
                table.requires_grad_(False)
        _set_dropout(backbone, self.settings.dropout)

    def collate(self, indices: list[int], rng: np.random.Generator) -> Batch:
        return self._batch([self.train[index] for index in indices])

    def loss(self, batch: Batch, progress: float) -> Tensor:
        return self._loss(batch, self.settings.label_smoothing, "mean")

    def evaluate(self) -> float:
        """The mean log probability of a token of the dev summaries."""
        batches = sorted_batches(_sizes(self.dev), self.settings.training.batch_tokens)
        with mixed_precision(self.device):
            losses = [
                self._loss(self._batch([self.dev[index] for index in batch]), 0, "sum")
                for batch in batches
            ]
        return -torch.stack(losses).sum().item() / sum(len(each.target) for each in self.dev)

    def _batch(self, examples: list[Example]) -> Batch:
        return collate(examples) | (self.frozen.of(examples) if self.frozen else {})

    def _loss(self, batch: Batch, smoothing: float, reduction: str) -> Tensor:
        batch = moved(batch, self.device)
        with attention_kernel(self.device):
            logits = self.network(batch)
        return F.cross_entropy(
            logits.flatten(0, 1).float(),
            batch["labels"].flatten(),
            ignore_index=IGNORED,
            label_smoothing=smoothing,
            reduction=reduction,
        )


def _sizes(examples: Sequence[Example]) -> np.ndarray:
    return np.array([len(example.source) + len(example.target) for example in examples])
