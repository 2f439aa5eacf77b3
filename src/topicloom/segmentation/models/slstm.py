"""Barrow et al. 2020, A Joint Model for Document Segmentation and Segment Labeling."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import max_pool, mean_pool
from topicloom.segmentation.layers.recurrent import BiRnn, final_states
from topicloom.segmentation.network import (
    UNLABELLED,
    Encoders,
    Network,
    Output,
    boundary_head,
    boundary_loss,
    topic_loss,
    unit_topics,
)
from topicloom.segmentation.settings import SLstmSettings


class SLstm(Network):
    """A tagger finds the boundaries; each segment is then pooled and labelled with its topic."""

    def __init__(self, settings: SLstmSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        shape = settings.hidden, settings.layers, settings.dropout
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.sentence = BiRnn(self.words.width, *shape)
        pooled = 3 * self.sentence.width
        self.tagger, self.labeller = BiRnn(pooled, *shape), BiRnn(pooled, *shape)
        self.opens = boundary_head(self.tagger.width)
        # A corpus without topics, such as Choi, trains the tagger alone.
        self.topic = nn.Linear(pooled, max(len(labels.topics), 1))

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        return {"topics": unit_topics(examples, self.labels)} if rng else {}

    def encode_sentences(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.sentence(self.words(ids), mask)
        return torch.cat(
            [max_pool(states, mask), mean_pool(states, mask), final_states(states, mask)], -1
        )

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Boundary logits, and the states that segments are pooled from."""
        sentences = batch.by_document(batch.tokens["words"].encode(self.encode_sentences))
        logits = self.opens(batch.by_unit(self.tagger(sentences, batch.mask)))[:, 0]
        return logits, batch.by_unit(self.labeller(sentences, batch.mask)).float()

    def label_segments(self, states: Tensor, opens: Tensor) -> Tensor:
        """Per unit: the topic logits of the segment that it is in."""
        units = torch.arange(len(states), device=states.device)
        forwards, backwards = states.chunk(2, -1)
        last = (
            forwards[per_segment(units, opens, "amax")],
            backwards[per_segment(units, opens, "amin")],
        )
        pooled = per_segment(states, opens, "amax"), per_segment(states, opens, "mean"), *last
        return self.topic(torch.cat(pooled, -1))

    def loss(self, batch: Batch, progress: float) -> Tensor:
        logits, states = self(batch)
        opens, topics = batch.opens, batch.extra["topics"]
        if progress >= self.settings.teacher_forcing:
            opens = (logits > 0) | ~batch.is_gap
            topics = align(topics, batch.opens, opens)
        labelling = topic_loss(self.label_segments(states, opens), topics.where(opens, UNLABELLED))
        weight = self.settings.label_weight
        return (1 - weight) * boundary_loss(logits, batch) + weight * labelling

    def predict(self, batch: Batch) -> Output:
        logits, states = self(batch)
        if not self.labels.topics:
            return Output(logits.sigmoid())
        opens = (logits.sigmoid() > self.threshold) | ~batch.is_gap
        return Output(logits.sigmoid(), topics=self.label_segments(states, opens).softmax(-1))


def per_segment(values: Tensor, opens: Tensor, reduce: str) -> Tensor:
    """Per unit: `values` reduced over its segment. No shape depends on the segments found."""
    segment = opens.cumsum(0) - 1
    index = segment.view(-1, *[1] * (values.dim() - 1)).expand_as(values)
    reduced = torch.zeros_like(values).scatter_reduce(0, index, values, reduce, include_self=False)
    return reduced.index_select(0, segment)


def align(topics: Tensor, gold: Tensor, predicted: Tensor) -> Tensor:
    """Per unit: the topic of the gold segment that overlaps its predicted segment most."""
    units = torch.arange(len(topics), device=topics.device)
    overlap = per_segment(torch.ones_like(units), gold | predicted, "sum")
    largest = overlap == per_segment(overlap, predicted, "amax")
    return topics[per_segment(units.where(largest, len(units)), predicted, "amin")]
