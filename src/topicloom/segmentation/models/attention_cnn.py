"""Badjatiya et al. 2018, Attention-based Neural Text Segmentation."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import Convolutions, attend
from topicloom.segmentation.layers.recurrent import BiRnn, final_states
from topicloom.segmentation.network import Encoders, Network, boundary_loss
from topicloom.segmentation.settings import AttentionCnnSettings


class ContextEncoder(nn.Module):
    """K sentences through stacked BiLSTMs, pooled by attention or by their last states."""

    def __init__(self, inputs: int, settings: AttentionCnnSettings) -> None:
        super().__init__()
        self.lstm = BiRnn(inputs, settings.hidden, settings.layers, settings.dropout)
        self.score = nn.Linear(self.lstm.width, 1) if settings.attention else None

    def forward(self, sentences: Tensor) -> Tensor:
        mask = sentences.new_ones(sentences.shape[:2], dtype=torch.bool)
        states = self.lstm(sentences, mask)
        if self.score is None:
            return final_states(states, mask)
        return attend(states, self.score(states)[..., 0].tanh(), mask)


class AttentionCnn(Network):
    """Each sentence is classified from its own CNN vector and the K sentences on either side."""

    negative_weight: Tensor

    def __init__(self, settings: AttentionCnnSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.cnn = Convolutions(self.words.width, settings.widths, settings.filters)
        self.left = ContextEncoder(self.cnn.width, settings)
        self.right = ContextEncoder(self.cnn.width, settings)
        self.opens = nn.Sequential(
            nn.Linear(self.cnn.width + 4 * settings.hidden, settings.hidden),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(settings.hidden, 1),
        )
        self.register_buffer("negative_weight", torch.ones(()))

    def observe(self, examples: Iterable[Example]) -> None:
        documents = (example.document for example in examples)
        boundaries, gaps = np.sum([(len(d.sections) - 1, len(d.units) - 1) for d in documents], 0)
        self.negative_weight.fill_(max(boundaries, 1) / max(gaps - boundaries, 1))

    def forward(self, batch: Batch) -> Tensor:
        k = self.settings.context
        sentences = batch.tokens["words"].encode(lambda ids, mask: self.cnn(self.words(ids), mask))
        # Beyond the ends of a document, the sentences are zero.
        padded = F.pad(batch.by_document(sentences), (0, 0, k, k))
        around = batch.by_unit(padded.unfold(1, 2 * k + 1, 1).transpose(2, 3))
        joined = self.left(around[:, :k]), sentences, self.right(around[:, k + 1 :])
        return self.opens(torch.cat(joined, -1))[:, 0]

    def loss(self, batch: Batch, progress: float) -> Tensor:
        return boundary_loss(self(batch), batch, torch.where(batch.opens, 1, self.negative_weight))
