"""Looking up token vectors."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.encoders.base import Encoder
from topicloom.encoders.lexical import WordEncoder
from topicloom.segmentation.examples import Example


class TokenVectors(nn.Module):
    """An encoder's vectors. Frozen ones are saved with the encoder, not among the weights."""

    table: Tensor

    def __init__(self, encoder: Encoder, tune: bool) -> None:
        super().__init__()
        table = torch.from_numpy(encoder.table())
        self.width = table.shape[1]
        if tune:
            self.table = nn.Parameter(table.float())
        else:
            self.register_buffer("table", table, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.table).float()


class WeightedAverage(nn.Module):
    """Arora 2017: word vectors weighted against their frequency, less their common direction."""

    weights: Tensor
    common: Tensor

    def __init__(self, encoder: Encoder, tune: bool) -> None:
        super().__init__()
        assert isinstance(encoder, WordEncoder)
        self.vectors = TokenVectors(encoder, tune)
        self.width = self.vectors.width
        counts = encoder.vocabulary.counts
        weights = 1e-3 / (1e-3 + counts / counts.sum())
        self.register_buffer("weights", torch.from_numpy(weights).float(), persistent=False)
        self.register_buffer("common", torch.zeros(self.width))

    def observe(self, examples: Iterable[Example], name: str) -> None:
        table, weights = self.vectors.table.detach().numpy(), self.weights.numpy()
        moments = np.zeros((self.width, self.width))
        for example, _ in zip(examples, range(500), strict=False):
            ids, firsts = example.inputs[name].rows, example.inputs[name].offsets[:-1]
            sums = np.add.reduceat(table[ids] * weights[ids, None], firsts)
            means = sums / np.add.reduceat(weights[ids], firsts)[:, None]
            moments += means.T @ means
        self.common.copy_(torch.from_numpy(np.linalg.eigh(moments)[1][:, -1]))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        weights = self.weights[ids] * mask
        means = (self.vectors(ids) * weights[..., None]).sum(1) / weights.sum(1, keepdim=True)
        return F.layer_norm(means - (means @ self.common)[:, None] * self.common, [self.width])
