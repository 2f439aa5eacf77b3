"""The training loop of every model in the project."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from topicloom.errors import UserError
from topicloom.training.batches import shuffled_batches
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import mixed_precision
from topicloom.training.settings import TrainingSettings

log = logging.getLogger(__name__)
_MAX_FETCHERS = 3


class Task(Protocol):
    """What a track tells the loop about its examples and its model."""

    @property
    def sizes(self) -> np.ndarray:
        """The tokens in each training example."""

    def collate(self, indices: list[int], rng: np.random.Generator) -> Any:
        """A batch on the CPU. All its randomness comes from `rng`."""

    def loss(self, batch: Any, progress: float) -> Tensor:
        """Move the batch to the device and give its loss. `progress` runs from 0 to 1."""

    def evaluate(self) -> float:
        """The score on dev data; higher is better."""


@dataclass
class History:
    steps: int = 0
    dev_curve: list[tuple[int, float]] = field(default_factory=list)
    finished: bool = False

    @property
    def evaluations_since_best(self) -> int:
        return len(self.dev_curve) - 1 - int(np.argmax([score for _, score in self.dev_curve]))


def fit(
    model: nn.Module,
    task: Task,
    settings: TrainingSettings,
    device: torch.device,
    seed: int,
    checkpoint: Checkpoint | None = None,
    paces: Mapping[str, float] | None = None,
) -> History:
    """Train `model`, and leave it in eval mode with the weights that did best on dev.

    `paces` multiplies the learning rate of the model's children that it names.
    Seed torch before building the model. Each step's randomness derives from `seed` and the
    step's number, so a resumed run ends with the weights of an unbroken one.
    """
    if not len(task.sizes):
        raise UserError("there are no training examples")
    return Trainer(model, task, settings, device, seed, paces or {}).fit(checkpoint)


class _Steps(Dataset[Any]):
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.seed = task, seed

    def __getitem__(self, planned: tuple[int, list[int]]) -> Any:
        step, indices = planned
        return self.task.collate(indices, np.random.default_rng([self.seed, 1, step]))


def _unchanged(batch: Any) -> Any:
    return batch


class Trainer:
    tuned = True  # for speed: mixed precision, a fused optimiser, and batches fetched ahead

    def __init__(
        self,
        model: nn.Module,
        task: Task,
        settings: TrainingSettings,
        device: torch.device,
        seed: int,
        paces: Mapping[str, float],
    ) -> None:
        self.model, self.task, self.settings = model.to(device), task, settings
        self.device, self.seed = device, seed
        self.trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        # With the second names of tied weights, which need no copy of their own.
        every = dict(model.named_parameters(remove_duplicate=False))
        self.frozen = every.keys() - self.trained.keys()
        self.optimizer = self._optimizer(paces)
        self.average = (
            [p.detach().clone() for p in self.trained.values()] if settings.weight_average else []
        )
        self.history = History()
        self.best: dict[str, Tensor] = {}
        self.total = min(settings.epochs * len(self._epoch(0)), settings.max_steps or 2**62)

    def _optimizer(self, paces: Mapping[str, float]) -> torch.optim.Optimizer:
        by_pace = defaultdict(list)
        for name, parameter in self.trained.items():
            by_pace[paces.get(name.partition(".")[0], 1.0)].append(parameter)
        groups = [{"params": own, "pace": pace} for pace, own in by_pace.items()]
        rate, decay = self.settings.learning_rate, self.settings.weight_decay
        if self.settings.optimizer == "adadelta":
            return torch.optim.Adadelta(groups, rate, weight_decay=decay)
        return torch.optim.AdamW(groups, rate, weight_decay=decay, fused=self.tuned or None)

    def _epoch(self, number: int) -> list[list[int]]:
        rng = np.random.default_rng([self.seed, 0, number])
        return shuffled_batches(self.task.sizes, self.settings.batch_tokens, rng)

    def _plan(self, first: int) -> Iterator[tuple[int, list[int]]]:
        """Each step from `first` on, with its examples."""
        epochs = (batch for number in range(self.total) for batch in self._epoch(number))
        return islice(enumerate(epochs), first, self.total)

    def _batches(self) -> Iterator[Any]:
        ahead = self.tuned and self.device.type == "cuda"
        fetchers = min(max(torch.get_num_threads() - 1, 1), _MAX_FETCHERS)
        loader = DataLoader(
            _Steps(self.task, self.seed),
            batch_size=None,
            sampler=self._plan(self.history.steps),
            collate_fn=_unchanged,
            num_workers=fetchers if ahead else 0,
            multiprocessing_context="fork" if ahead else None,
            pin_memory=ahead,
        )
        return iter(loader)

    def fit(self, checkpoint: Checkpoint | None = None) -> History:
        if checkpoint and (state := checkpoint.load()):
            self._restore(state)
            log.info("resuming from step %d", self.history.steps)
        if not self.history.finished:
            self._run(checkpoint)
        self.model.load_state_dict(self.best, strict=False)
        self.model.eval()
        return self.history

    def _run(self, checkpoint: Checkpoint | None) -> None:
        history, settings = self.history, self.settings
        interval = math.ceil(self.total / settings.evaluations)
        losses: list[Tensor] = []
        saved_at = time.monotonic()
        self.model.train()
        with tqdm(total=self.total, initial=history.steps, unit="step", disable=None) as bar:
            for batch in self._batches():
                losses.append(self._step(batch))
                bar.update()
                if history.steps % interval == 0 or history.steps == self.total:
                    bar.set_postfix(dev=self._evaluate(float(torch.stack(losses).mean())))
                    losses.clear()
                    if history.evaluations_since_best >= settings.patience:
                        break
                if checkpoint and time.monotonic() - saved_at >= settings.checkpoint_seconds:
                    checkpoint.save(self._state())
                    saved_at = time.monotonic()
        history.finished = True
        if checkpoint:
            # Kept, so that a job rerun with nothing changed costs no training.
            checkpoint.save({"history": asdict(history), "best": self.best})

    def _step(self, batch: Any) -> Tensor:
        settings, step = self.settings, self.history.steps
        torch.manual_seed(int(np.random.default_rng([self.seed, 2, step]).integers(2**62)))
        rate = settings.learning_rate * min(1.0, (step + 1) / (settings.warmup_steps + 1))
        if settings.schedule == "linear":
            rate *= 1 - step / self.total
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["pace"]

        with mixed_precision(self.device) if self.tuned else nullcontext():
            loss = self.task.loss(batch, step / self.total)
        loss.backward()
        nn.utils.clip_grad_norm_(self.trained.values(), settings.clip)
        self.optimizer.step()
        self.optimizer.zero_grad()
        if self.average:
            decay = min(settings.weight_average, (1 + step) / (10 + step))
            torch._foreach_lerp_(self.average, [p.data for p in self.trained.values()], 1 - decay)
        self.history.steps += 1
        return loss.detach().float()

    def _evaluate(self, loss: float) -> float:
        if not math.isfinite(loss):
            raise UserError(
                f"the loss is {loss} by step {self.history.steps}: lower the learning rate"
            )
        self._swap_average()
        self.model.eval()
        with torch.no_grad():
            score = float(self.task.evaluate())
        self.model.train()
        self.history.dev_curve.append((self.history.steps, score))
        if self.history.evaluations_since_best == 0:
            self.best = self._weights()
        self._swap_average()
        log.info("step=%d/%d loss=%.4f dev=%.4f", self.history.steps, self.total, loss, score)
        return score

    def _swap_average(self) -> None:
        for position, parameter in enumerate(self.trained.values() if self.average else ()):
            parameter.data, self.average[position] = self.average[position], parameter.data

    def _weights(self) -> dict[str, Tensor]:
        weights = self.model.state_dict().items()
        return {name: w.to("cpu", copy=True) for name, w in weights if name not in self.frozen}

    def _state(self) -> dict[str, Any]:
        return {
            "history": asdict(self.history),
            "best": self.best,
            "weights": self._weights(),
            "optimizer": self.optimizer.state_dict(),
            "average": self.average,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self.history, self.best = History(**state["history"]), state["best"]
        if not self.history.finished:
            self.model.load_state_dict(state["weights"], strict=False)
            self.optimizer.load_state_dict(state["optimizer"])
            self.average = [weights.to(self.device) for weights in state["average"]]
