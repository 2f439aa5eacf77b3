"""Xing et al. 2020, Improving Context Modeling in Neural Topic Segmentation."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Labels
from topicloom.segmentation.layers.attention import RestrictedAttention
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import attend
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import (
    Encoders,
    Network,
    Output,
    boundary_head,
    boundary_loss,
    from_closing,
)
from topicloom.segmentation.settings import XingSettings


class Xing(Network):
    """TextSeg with attention over words and a BERT vector for each sentence. AUX asks for low
    coherence across a boundary; RSA lets each sentence attend to its neighbours."""

    def __init__(self, settings: XingSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        shape = settings.hidden, settings.layers, settings.dropout
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.sentence = BiRnn(self.words.width, *shape)
        width = self.sentence.width
        self.word_score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))
        # On one scale, or the BERT vector drowns the other early in training.
        self.sentence_norm = nn.LayerNorm(width)
        self.bert_norm = nn.LayerNorm(encoders["bert"].dimensions)
        self.document = BiRnn(width + encoders["bert"].dimensions, *shape)
        self.side = nn.Linear(settings.hidden, settings.hidden, bias=False)
        self.attention = (
            RestrictedAttention(width, settings.window, settings.dropout)
            if settings.window
            else None
        )
        self.closes = boundary_head(width)

    def encode_sentences(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.sentence(self.words(ids), mask)
        return attend(states, self.word_score(states)[..., 0], mask)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Boundary logits, and the document states that coherence is read from."""
        sentences = batch.tokens["words"].encode(self.encode_sentences)
        joined = torch.cat(
            [self.sentence_norm(sentences), self.bert_norm(batch.vectors["bert"])], -1
        )
        states = self.document(batch.by_document(joined), batch.mask)
        attended = self.attention(states, batch.mask) if self.attention else states
        return from_closing(self.closes(batch.by_unit(attended))), states

    def coherence(self, states: Tensor, batch: Batch) -> Tensor:
        """Per sentence: the logit of its coherence with the one before."""
        forwards, backwards = states.chunk(2, -1)
        read_forwards = forwards - F.pad(forwards, (0, 0, 1, -1))
        read_backwards = backwards - F.pad(backwards, (0, 0, -1, 1))
        before = self.side(batch.by_unit(read_forwards)).tanh().roll(1, 0)
        after = self.side(batch.by_unit(read_backwards)).tanh()
        return F.cosine_similarity(before.float(), after.float())

    def loss(self, batch: Batch, progress: float) -> Tensor:
        (logits, states), weight = self(batch), self.settings.auxiliary_weight
        auxiliary = boundary_loss(-self.coherence(states, batch), batch)
        return (1 - weight) * boundary_loss(logits, batch) + weight * auxiliary

    def predict(self, batch: Batch) -> Output:
        return Output(self(batch)[0].sigmoid())
