"""Wang et al. 2018, Toward Fast and Accurate Neural Discourse Segmentation."""

import torch
from torch import Tensor, nn

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Labels
from topicloom.segmentation.layers.attention import RestrictedAttention
from topicloom.segmentation.layers.crf import Crf
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import mean_pool
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import Encoders, Network, Output
from topicloom.segmentation.settings import EduSegSettings


class EduSeg(Network):
    """Word and contextual vectors, a BiLSTM, restricted self-attention, and a BiLSTM-CRF."""

    def __init__(self, settings: EduSegSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        width = sum(encoder.dimensions for encoder in encoders.values())
        self.dropout = nn.Dropout(settings.dropout)
        self.lstm = BiRnn(width, settings.hidden, settings.layers, settings.dropout)
        self.attention = (
            RestrictedAttention(self.lstm.width, settings.window, settings.dropout)
            if settings.window
            else None
        )
        self.emissions = nn.Linear(self.lstm.width, 2)
        self.crf = Crf(2)

    def forward(self, batch: Batch) -> Tensor:
        words = batch.tokens["words"].encode(lambda ids, mask: mean_pool(self.words(ids), mask))
        units = self.dropout(torch.cat([words, *batch.vectors.values()], -1))
        states = self.lstm(batch.by_document(units), batch.mask)
        if self.attention:
            states = self.attention(states, batch.mask)
        return self.emissions(states).float()

    def loss(self, batch: Batch, progress: float) -> Tensor:
        tags = batch.by_document(batch.opens & batch.is_gap).long()
        return -self.crf.log_likelihood(self(batch), tags, batch.mask).sum() / len(batch.opens)

    def predict(self, batch: Batch) -> Output:
        emissions = self(batch)
        return Output(
            batch.by_unit(self.crf.marginals(emissions, batch.mask))[:, 1],
            batch.by_unit(self.crf.viterbi(emissions, batch.mask)).bool(),
        )
