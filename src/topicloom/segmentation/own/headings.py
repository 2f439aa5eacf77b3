"""Training the readers of `accurate`. Beside the boundaries, each learns to pick a unit's heading
from all those in the batch, which tells it something at every unit and not just at one in ten."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.corpora.prepare import outline
from topicloom.documents import Segmented
from topicloom.segmentation.own.accurate import AccurateNetwork
from topicloom.segmentation.own.fitting import BoundaryTask, Lesson, boundary_loss
from topicloom.segmentation.own.model import TorchModel, tensors
from topicloom.training.devices import moved
from topicloom.training.loop import History, fit

_DIMENSIONS = 64  # in which a unit's state meets a heading
_UNTITLED = -1


def train_readers(
    model: TorchModel, lessons: Sequence[Lesson], dev: Mapping[str, Sequence[Segmented]], seed: int
) -> None:
    """Each joins those before it, so the dev curve shows what every further reader adds."""
    network, whole = model.network, History()
    assert isinstance(network, AccurateNetwork)
    network.readers = nn.ModuleList()
    for number in range(network.settings.readers):
        own_seed = seed * network.settings.readers + number
        torch.manual_seed(own_seed)
        task = _ReaderTask(model, network, lessons, dev, own_seed)
        network.readers.append(task.reader)
        network.to(model.device)
        history = fit(task.learners, task, network.settings.training, model.device, own_seed)
        whole.dev_curve += [(whole.steps + step, score) for step, score in history.dev_curve]
        whole.steps += history.steps
    network.eval()
    task.finish(whole)


class _ReaderTask(BoundaryTask):
    def __init__(
        self,
        model: TorchModel,
        network: AccurateNetwork,
        lessons: Sequence[Lesson],
        dev: Mapping[str, Sequence[Segmented]],
        seed: int,
    ) -> None:
        super().__init__(model, lessons, dev, seed)
        self.network, self.reader = network, network.new_reader()
        self.asks = nn.Linear(network.settings.width, _DIMENSIONS)
        self.answers = nn.Linear(network.sentences.width, _DIMENSIONS)
        self.learners = nn.ModuleList([self.reader, self.asks, self.answers])

    def batch(self, gold: list[Segmented], rng: np.random.Generator) -> dict[str, Tensor]:
        titles, under = {"": _UNTITLED}, []
        for document in (outline(each, 1, lead=True) for each in gold):
            for section, (start, end) in zip(document.sections, document.spans, strict=True):
                under += [titles.setdefault(section.title.lower(), len(titles))] * (end - start)
        headings = self.network.sentences.vectors(list(titles))
        return super().batch(gold, rng) | tensors({"headings": headings, "under": np.array(under)})

    def loss(self, batch: dict[str, Tensor], progress: float) -> Tensor:
        network, inputs = self.network, moved(batch, self.model.device)
        targets, weights, headings, under = map(
            inputs.pop, ("targets", "weights", "headings", "under")
        )
        logits, states = self.reader(*network.evidence(**inputs))
        subjects = network.standardised(headings)[:, : network.sentences.width]
        guesses = (self.asks(states) @ self.answers(subjects).T).float() / 4
        missed = F.cross_entropy(guesses, under, ignore_index=_UNTITLED, reduction="none").mean()
        return boundary_loss(logits, targets, weights) + network.settings.heading_weight * missed
