"""Glavas and Somasundaran 2020, Two-Level Transformer and Auxiliary Coherence Modeling."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.batch import Batch, document_bounds, elsewhere
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.attention import Transformer
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.network import Encoders, Network, Output, boundary_head, weighted_mean
from topicloom.segmentation.settings import CatsSettings

POSITION_WIDTH = 10
REPLACED_SNIPPETS = REPLACED_SENTENCES = 0.5
MARGIN = 1.0


class Level(nn.Module):
    """One transformer: a start token, then vectors joined with their position's embedding."""

    def __init__(self, inputs: int, length: int, settings: CatsSettings) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(inputs))
        self.positions = nn.Parameter(torch.randn(length + 1, POSITION_WIDTH))
        self.project_vectors = nn.Linear(inputs, settings.hidden)
        self.project_positions = nn.Linear(POSITION_WIDTH, settings.hidden, bias=False)
        self.transformer = Transformer(
            settings.hidden, settings.layers, settings.heads, settings.dropout
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = torch.cat([self.start.expand(len(vectors), 1, -1), vectors], 1)
        positions = self.project_positions(self.positions[: vectors.shape[1]])
        return self.transformer(
            self.project_vectors(vectors) + positions, F.pad(mask, (1, 0), value=True)
        )


class Cats(Network):
    """TLT-TS reads sentences, then snippets of K sentences. CATS also learns to score a true
    snippet as more coherent than a corrupt one."""

    def __init__(self, settings: CatsSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.sentence = Level(self.words.width, settings.max_tokens, settings)
        self.snippet = Level(settings.hidden, settings.snippet, settings)
        self.opens = boundary_head(settings.hidden)
        self.coherence = nn.Linear(settings.hidden, 1) if settings.coherence else None

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        """Snippets slide by K/2 in training and by 1 in prediction."""
        k = self.settings.snippet
        first, end = document_bounds(examples)
        units, last_start = np.arange(len(first)), np.maximum(end - k, first)
        on_stride = (units - first) % (k // 2 if rng else 1) == 0
        starts = np.flatnonzero((on_stride & (units < last_start)) | (units == last_start))
        snippets = starts[:, None] + np.arange(k)
        present = snippets < end[starts, None]
        snippets = snippets * present
        arrays = {"snippets": snippets, "present": present}
        if rng and self.coherence:
            shuffle = np.argsort(rng.random(snippets.shape) + ~present, axis=1)
            corrupt = np.take_along_axis(snippets, shuffle, 1)
            foreign, exists = elsewhere((first[corrupt], end[corrupt]), (0, len(units)), rng)
            replaced = rng.random((len(starts), 1)) < REPLACED_SNIPPETS
            swapped = replaced & exists & (rng.random(snippets.shape) < REPLACED_SENTENCES)
            arrays["corrupt"] = np.where(swapped, foreign, corrupt)
        return arrays

    def forward(self, batch: Batch) -> Tensor:
        """The sentence vectors, computed once for all the snippets that hold them."""
        return batch.tokens["words"].encode(
            lambda ids, mask: self.sentence(self.words(ids), mask)[:, 0]
        )

    def read(self, sentences: Tensor, batch: Batch, snippets: str) -> tuple[Tensor, Tensor]:
        """Each snippet's vector, and the boundary logits of its sentences."""
        states = self.snippet(F.embedding(batch.extra[snippets], sentences), batch.extra["present"])
        return states[:, 0], self.opens(states[:, 1:])[..., 0].float()

    def loss(self, batch: Batch, progress: float) -> Tensor:
        sentences, snippets = self(batch), batch.extra["snippets"]
        true, logits = self.read(sentences, batch, "snippets")
        losses = F.binary_cross_entropy_with_logits(
            logits, batch.opens[snippets].float(), reduction="none"
        )
        loss = weighted_mean(losses, batch.extra["present"] & batch.is_gap[snippets])
        if self.coherence is None:
            return loss
        corrupt, _ = self.read(sentences, batch, "corrupt")
        pair = torch.cat([self.coherence(true), self.coherence(corrupt)], 1).float().softmax(1)
        # The paper sums the first loss over a snippet's K sentences; `loss` is their mean.
        return loss + (MARGIN - (pair[:, 0] - pair[:, 1])).relu().mean() / self.settings.snippet

    def predict(self, batch: Batch) -> Output:
        _, logits = self.read(self(batch), batch, "snippets")
        units, present = batch.extra["snippets"].flatten(), batch.extra["present"].flatten().float()
        zeros = logits.new_zeros(len(batch.opens))
        totals = zeros.index_add(0, units, logits.sigmoid().flatten() * present)
        return Output(totals / zeros.index_add(0, units, present))
