"""The trivial baseline for topic labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.network import (
    UNLABELLED,
    Encoders,
    Network,
    Output,
    require_labels,
    topic_loss,
    unit_topics,
)
from topicloom.segmentation.settings import NetworkSettings


class CommonestTopic(Network):
    """No boundaries, and topics ranked by how many training sections have them."""

    def __init__(self, settings: NetworkSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.prior = nn.Parameter(torch.zeros(require_labels(labels.topics, "commonest_topic")))

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        return {"topics": unit_topics(examples, self.labels)} if rng else {}

    def forward(self, batch: Batch) -> Tensor:
        return self.prior.expand(len(batch.opens), -1)

    def loss(self, batch: Batch, progress: float) -> Tensor:
        return topic_loss(self(batch), batch.extra["topics"].where(batch.opens, UNLABELLED))

    def predict(self, batch: Batch) -> Output:
        return Output((~batch.is_gap).float(), ~batch.is_gap, self(batch).softmax(-1))
