"""The network of `fast`, as it is trained."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.documents import Segmented
from topicloom.segmentation.own.cues import read_units
from topicloom.segmentation.own.head import Head
from topicloom.segmentation.own.settings import FastSettings
from topicloom.segmentation.own.words import OPENING_WORDS, PADDING, Lexicon


class FastNetwork(nn.Module):
    """A table of word vectors, and above it the `body` that is exported."""

    def __init__(self, settings: FastSettings, lexicon: Lexicon) -> None:
        super().__init__()
        self.settings, self.lexicon = settings, lexicon
        self.table = nn.Parameter(torch.zeros(len(lexicon.keys), settings.dimensions))
        self.body = _Body(settings)

    def inputs(self, documents: Sequence[Segmented]) -> dict[str, np.ndarray]:
        words, inputs = read_units(documents)
        return inputs | {"rows": self.lexicon.rows(words, self.settings.max_tokens)}

    def forward(self, rows: Tensor, **shared: Tensor) -> Tensor:
        return self.body(F.embedding(rows, self.table, PADDING), **shared)


class _Body(nn.Module):
    """A unit is the sum of its words, and its opening words one by one."""

    def __init__(self, settings: FastSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.dimensions, eps=1e-3)
        self.opening = nn.Linear(OPENING_WORDS * settings.dimensions, settings.dimensions)
        self.head = Head(2 * settings.dimensions, settings)

    def forward(self, vectors: Tensor, cues: Tensor, before: Tensor, after: Tensor) -> Tensor:
        opening = self.opening(vectors[:, :OPENING_WORDS].flatten(1)).relu()
        return self.head(torch.cat([self.norm(vectors.sum(1)), opening], 1), cues, before, after)
