"""How each tier turns a unit into a vector for the head."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.utils import parametrize

from topicloom.documents import Segmented
from topicloom.encoders.pretrained import load_transformer
from topicloom.encoders.settings import TransformerSettings
from topicloom.encoders.transformer import PieceEncoder
from topicloom.segmentation.own.cues import read_units
from topicloom.segmentation.own.head import Head
from topicloom.segmentation.own.settings import AccurateSettings, TierSettings
from topicloom.segmentation.own.words import PADDING, Lexicon

_OPENING_WORDS = 3
_UPDATE_SCALE = 0.3  # the transformer learns more slowly than the layers that start from nothing
_CPU_WINDOWS = 4  # read at once when predicting, so that the states stay in the cache
# Not cuDNN's, which plans anew for every shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class FastNetwork(nn.Module):
    """A table of word vectors, and above it the `body` that is exported."""

    def __init__(self, settings: TierSettings, lexicon: Lexicon, extra: int = 0) -> None:
        super().__init__()
        self.settings, self.lexicon = settings, lexicon
        self.table = nn.Parameter(torch.zeros(len(lexicon.keys), settings.dimensions))
        self.body = _Body(settings, extra)

    def inputs(self, documents: Sequence[Segmented]) -> dict[str, np.ndarray]:
        return read_units(documents, self.lexicon, self.settings.max_tokens)

    def forward(self, inputs: dict[str, Tensor], *extra: Tensor) -> Tensor:
        vectors = F.embedding(inputs["rows"], self.table, PADDING)
        return self.body(vectors, inputs["cues"], inputs["before"], inputs["after"], extra)


class _Body(nn.Module):
    """A unit is the sum of its words, its opening words one by one, and any `extra` vectors."""

    def __init__(self, settings: TierSettings, extra: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.dimensions, eps=1e-3)
        self.opening = nn.Linear(_OPENING_WORDS * settings.dimensions, settings.dimensions)
        self.head = Head(2 * settings.dimensions + extra, settings)

    def forward(
        self,
        vectors: Tensor,
        cues: Tensor,
        before: Tensor,
        after: Tensor,
        extra: Sequence[Tensor] = (),
    ) -> Tensor:
        opening = self.opening(vectors[:, :_OPENING_WORDS].flatten(1)).relu()
        units = torch.cat([self.norm(vectors.sum(1)), opening, *extra], 1)
        return self.head(units, cues, before, after)


class AccurateNetwork(FastNetwork):
    """Beside the word table, a pretrained transformer reads some ten units together. Only low-rank
    updates to it are trained, so only those are saved."""

    settings: AccurateSettings

    def __init__(self, settings: AccurateSettings, lexicon: Lexicon) -> None:
        backbone = load_transformer(
            settings.backbone, settings.layers, attention_probs_dropout_prob=0.0
        )
        super().__init__(settings, lexicon, 2 * backbone.config.hidden_size)
        self.encoder = PieceEncoder(TransformerSettings(kind="pieces", model=settings.backbone))
        self.backbone = backbone.requires_grad_(False)
        for layer in list(backbone.modules()):
            if isinstance(layer, nn.Linear):
                update = _LowRank(layer.out_features, layer.in_features, settings.rank)
                parametrize.register_parametrization(layer, "weight", update, unsafe=True)

    def inputs(self, documents: Sequence[Segmented]) -> dict[str, np.ndarray]:
        inputs = super().inputs(documents)
        tokenizer, limit = self.encoder.tokenizer, self.settings.max_tokens
        texts = [unit[: 12 * limit] for document in documents for unit in document.units]
        # The tokenizer refuses half a surrogate pair.
        texts = [
            text if text.isascii() else text.encode(errors="ignore").decode() for text in texts
        ]
        pieces = [[tokenizer.sep_token_id, *own[:limit]] for own in self.encoder.pieces(texts)]
        lengths = np.array([len(own) for own in pieces])
        opens = _window_starts(lengths, inputs["before"], inputs["after"], self.settings.window)
        filled = np.add.reduceat(lengths, opens)
        mask = np.arange(filled.max()) < filled[:, None]
        ids = np.full(mask.shape, tokenizer.pad_token_id)
        ids[mask] = np.fromiter(chain.from_iterable(pieces), np.int64)
        ids[:, 0] = tokenizer.cls_token_id
        owners = np.full(mask.shape, len(pieces))
        owners[mask] = np.repeat(np.arange(len(pieces)), lengths)
        marks = np.flatnonzero(mask)[lengths.cumsum() - lengths]
        return inputs | {"ids": ids, "owners": owners, "marks": marks, "lengths": lengths}

    def forward(self, inputs: dict[str, Tensor], *extra: Tensor) -> Tensor:
        """A unit is the mean of its pieces' states, and the state of the mark before it."""
        ids, owners, marks = inputs["ids"], inputs["owners"], inputs["marks"]
        step = len(ids) if self.training or ids.is_cuda else _CPU_WINDOWS
        parts = zip(ids.split(step), (owners < len(marks)).split(step), strict=True)
        with sdpa_kernel(_ATTENTION):
            read = [self.backbone(part, attention_mask=real)[0] for part, real in parts]
        states = torch.cat(read).flatten(0, 1).float()
        sums = states.new_zeros(len(marks) + 1, states.shape[1])
        means = sums.index_add(0, owners.flatten(), states)[:-1] / inputs["lengths"][:, None]
        return super().forward(inputs, means, states.index_select(0, marks))


def build_network(settings: TierSettings, lexicon: Lexicon) -> FastNetwork:
    if isinstance(settings, AccurateSettings):
        return AccurateNetwork(settings, lexicon)
    return FastNetwork(settings, lexicon)


def _window_starts(
    lengths: np.ndarray, before: np.ndarray, after: np.ndarray, window: int
) -> np.ndarray:
    """The units that open a window. A document's windows are of about one size."""
    edges, here = np.append(0, lengths.cumsum()), np.arange(len(lengths))
    start = edges[here - before]
    total = edges[here + after + 1] - start
    number = (edges[:-1] - start) * -(-total // window) // total
    return np.flatnonzero((before == 0) | (np.diff(number, prepend=0) > 0))


class _LowRank(nn.Module):
    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return torch.addmm(weight, self.up, self.down, alpha=_UPDATE_SCALE)
