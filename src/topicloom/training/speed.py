"""Timing the training loop against a plain one, such as the papers' own code has."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from topicloom.training.loop import Task, Trainer
from topicloom.training.settings import TrainingSettings

_WARMING_SHARE = 0.2  # of the steps, which aren't timed


class ClockedTrainer(Trainer):
    """It keeps the time from the end of warming up to its one evaluation."""

    started = seconds = 0.0

    @property
    def tokens_per_second(self) -> float:
        timed = self._plan(self._untimed)
        return sum(int(self.task.sizes[batch].sum()) for _, batch in timed) / self.seconds

    @property
    def _untimed(self) -> int:
        return int(self.total * _WARMING_SHARE)

    def _step(self, batch: Any) -> Tensor:
        if self.history.steps == self._untimed:
            self.started = self._now()
        return super()._step(batch)

    def _evaluate(self, loss: float) -> float:
        self.seconds = self._now() - self.started
        return super()._evaluate(loss)

    def _now(self) -> float:
        if self.device.type != "cpu":
            torch.accelerator.synchronize()
        return time.perf_counter()


class PlainTrainer(ClockedTrainer):
    """float32, unfused attention and optimiser, and the loss read on the host at every step.
    A batch is a fixed number of examples in random order: as many as ours has on average."""

    tuned = False

    def _epoch(self, number: int) -> list[list[int]]:
        order = np.random.default_rng([self.seed, 0, number]).permutation(len(self.task.sizes))
        return [batch.tolist() for batch in np.array_split(order, len(super()._epoch(number)))]

    def _step(self, batch: Any) -> Tensor:
        with sdpa_kernel(SDPBackend.MATH):
            return super()._step(batch).cpu()


@dataclass(frozen=True)
class Contestant:
    """A new model, ready to train."""

    model: nn.Module
    task: Task
    settings: TrainingSettings
    device: torch.device
    paces: Mapping[str, float] = field(default_factory=dict)


class Lap(BaseModel):
    tokens_per_second: float  # padding doesn't count
    dev_score: float


def timed_training(own: Contestant, plain: bool, steps: int, seed: int) -> Lap:
    limits = {"max_steps": steps, "epochs": steps, "evaluations": 1}
    trainer = (PlainTrainer if plain else ClockedTrainer)(
        own.model, own.task, own.settings.model_copy(update=limits), own.device, seed, own.paces
    )
    ((_, score),) = trainer.fit().dev_curve
    return Lap(tokens_per_second=trainer.tokens_per_second, dev_score=score)
