"""Wang et al. 2017, Learning to Rank Semantic Coherence for Topic Segmentation."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.batch import Batch, document_bounds, elsewhere, flags
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import Convolutions
from topicloom.segmentation.network import (
    Encoders,
    Network,
    Output,
    weighted_mean,
)
from topicloom.segmentation.settings import RankingSettings


class CoherenceRanking(Network):
    """A symmetric CNN scores how coherent two texts are. It never sees a boundary: it learns that
    texts of one paragraph outrank texts of two, and texts of one document outrank texts of two.
    The gaps with the lowest scores become boundaries."""

    def __init__(self, settings: RankingSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.cnn = Convolutions(self.words.width, settings.widths, settings.filters)
        self.project = nn.Linear(self.cnn.width, settings.hidden)
        self.score = nn.Sequential(
            nn.Linear(2 * settings.hidden, settings.hidden),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(settings.hidden, 1),
        )

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        """For every gap, the text before it and the texts to pair that with."""
        document = first, end = document_bounds(examples)
        units, steps = np.arange(len(first)), np.arange(self.settings.span)
        if rng:
            opens = flags(examples, "paragraphs") | (units == first)
            edges, number = np.flatnonzero(np.append(opens, True)), opens.cumsum() - 1
            first, end = edges[number], edges[number + 1]

        def text_from(starts: np.ndarray) -> np.ndarray:
            return np.minimum(starts[:, None] + steps, end[starts, None] - 1)

        arrays = {
            "before": np.maximum(units[:, None] - 1 - steps, first[:, None]),
            "after": text_from(units),
        }
        if rng:
            for ordering, inner, outer in (
                ("paragraph", (first, end), document),
                ("document", document, (0, len(units))),
            ):
                starts, exists = elsewhere(inner, outer, rng)
                arrays[f"other_{ordering}"] = text_from(starts)
                arrays[f"has_{ordering}"] = exists & (units > first)
        return arrays

    def forward(self, batch: Batch, partners: Sequence[str]) -> list[Tensor]:
        """Per gap: the coherence of the text before it with each of `partners`."""
        sentences = batch.tokens["words"].encode(lambda ids, mask: self.cnn(self.words(ids), mask))

        def text(name: str) -> Tensor:
            pooled = F.embedding(batch.extra[name], sentences).max(1).values
            return F.layer_norm(self.project(pooled), [self.settings.hidden])

        a = text("before")
        pairs = [torch.cat([a * b, (a - b).abs()], -1) for b in map(text, partners)]
        return [self.score(pair)[:, 0].float() for pair in pairs]

    def loss(self, batch: Batch, progress: float) -> Tensor:
        near, other_paragraph, other_document = self(
            batch, ["after", "other_paragraph", "other_document"]
        )
        has_paragraph, has_document = batch.extra["has_paragraph"], batch.extra["has_document"]
        ranked = []  # the higher score, the lower, and where that pair exists
        if "paragraph" in self.settings.orderings:
            ranked.append((near, other_paragraph, has_paragraph))
        if "document" in self.settings.orderings:
            ranked.append((near, other_document, has_document))
            ranked.append((other_paragraph, other_document, has_document & has_paragraph))
        higher, lower, exists = map(torch.cat, zip(*ranked, strict=True))
        if self.settings.loss == "pointwise":
            return weighted_mean(F.softplus(-higher) + F.softplus(lower), exists)
        return weighted_mean((self.settings.margin - higher + lower).relu(), exists)

    def predict(self, batch: Batch) -> Output:
        return Output((-self(batch, ["after"])[0]).sigmoid())
