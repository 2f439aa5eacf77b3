"""What a trained model's file must define. Everything else is done for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.encoders.base import Encoder
from topicloom.errors import UserError
from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels

Encoders = Mapping[str, Encoder]
UNLABELLED = -100


@dataclass(frozen=True)
class Output:
    """Per unit of the batch."""

    scores: Tensor  # the probability that it opens a segment
    opens: Tensor | None = None  # from a model that decodes; otherwise a threshold decides
    topics: Tensor | None = None  # units x topic classes


class Network(nn.Module):
    """The least a model defines is `__init__` and `forward`: a logit per unit, high where the
    unit opens a segment. The logit of a document's first unit is never used."""

    def __init__(self, settings: Any, encoders: Encoders, labels: Labels) -> None:
        super().__init__()
        self.settings, self.labels = settings, labels
        self.threshold = 0.5  # tuned on dev after training

    def observe(self, examples: Iterable[Example]) -> None:
        """Before training: keep statistics of the training set in buffers."""

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        """Arrays for `batch.extra`, made on the CPU. `rng` is None when predicting."""
        return {}

    def loss(self, batch: Batch, progress: float) -> Tensor:
        return boundary_loss(self(batch), batch)

    def predict(self, batch: Batch) -> Output:
        return Output(self(batch).sigmoid())


def boundary_head(width: int) -> nn.Linear:
    """A logit that starts at the usual odds of a boundary. Starting at even odds, a network
    saturates its layers to make up the difference, and then learns slowly."""
    head = nn.Linear(width, 1)
    nn.init.constant_(head.bias, -2.5)
    return head


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values.float() * weights).sum() / weights.sum().clamp(min=1e-6)


def boundary_loss(logits: Tensor, batch: Batch, weights: Tensor | float = 1.0) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(
        logits.float(), batch.opens.float(), reduction="none"
    )
    return weighted_mean(losses, batch.is_gap * weights)


def topic_loss(logits: Tensor, topics: Tensor) -> Tensor:
    losses = F.cross_entropy(logits.float(), topics, ignore_index=UNLABELLED, reduction="none")
    return weighted_mean(losses, topics != UNLABELLED)


def from_closing(logits: Tensor) -> Tensor:
    """Where a paper labels a segment's last unit: a unit opens one if the one before closes one."""
    return logits.squeeze(-1).roll(1)


def unit_topics(examples: Sequence[Example], labels: Labels) -> np.ndarray:
    index = {topic: number for number, topic in enumerate(labels.topics)}
    documents = [example.document for example in examples]
    return np.repeat(
        [index.get(s.label, UNLABELLED) for document in documents for s in document.sections],
        [end - start for document in documents for start, end in document.spans],
    )


def require_labels(classes: list[str], model: str) -> int:
    if not classes:
        raise UserError(
            f"{model} learns from section headings or topic labels, and the training corpus has "
            "none. For a corpus with headings, set its `topics`."
        )
    return len(classes)
