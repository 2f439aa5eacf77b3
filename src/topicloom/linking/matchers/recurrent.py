"""The baselines without pretraining: TextRNN and TextRCNN, as classifiers of the joined pair."""

import torch
from torch import Tensor, nn

from topicloom.linking.matchers.pairs import PairBatch
from topicloom.training.devices import recur


class _Recurrent(nn.Module):
    def __init__(self, vocabulary: int, size: int, dropout: float) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, size)
        self.roles = nn.Embedding(3, size)  # text, description, mention
        self.rightwards = nn.LSTM(size, size, batch_first=True)
        self.leftwards = nn.LSTM(size, size, batch_first=True)
        self.output = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, 1)
        )

    def read(self, batch: PairBatch) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's left context, its embedding and its right context."""
        positions = torch.arange(batch.ids.shape[1], device=batch.ids.device)
        mention = (positions >= batch.ends[:, :1]) & (positions <= batch.ends[:, 1:])
        words = self.embed(batch.ids) + self.roles(batch.segments + 2 * mention)
        # Reversed up to its own length, so that padding comes last in both directions.
        mirror = ((batch.mask.sum(1, keepdim=True) - 1 - positions) % len(positions))[:, :, None]
        right = recur(self.leftwards, words.take_along_dim(mirror, 1)).take_along_dim(mirror, 1)
        return recur(self.rightwards, words), words, right


class TextRnn(_Recurrent):
    """The last state of each direction."""

    def forward(self, batch: PairBatch) -> Tensor:
        left, _, right = self.read(batch)
        last = left.take_along_dim(batch.mask.sum(1)[:, None, None] - 1, 1)[:, 0]
        return self.output(torch.cat([last, right[:, 0]], 1))[:, 0]


class TextRcnn(_Recurrent):
    """Each token projected with both its contexts, then max-pooled."""

    def __init__(self, vocabulary: int, size: int, dropout: float) -> None:
        super().__init__(vocabulary, size, dropout)
        self.project = nn.Linear(3 * size, 2 * size)

    def forward(self, batch: PairBatch) -> Tensor:
        latent = self.project(torch.cat(self.read(batch), 2)).tanh()
        return self.output(latent.masked_fill(~batch.mask[:, :, None], -1).amax(1))[:, 0]
