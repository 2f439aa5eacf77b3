"""The network in model folders that were tuned from the first design of `accurate`."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.utils import parametrize

from topicloom.documents import Segmented
from topicloom.encoders.pretrained import load_transformer
from topicloom.encoders.settings import TransformerSettings
from topicloom.encoders.transformer import PieceEncoder
from topicloom.segmentation.own.cues import read_units
from topicloom.segmentation.own.head import Head
from topicloom.segmentation.own.settings import TierSettings

_UPDATE_SCALE = 0.5
_CPU_WINDOWS = 4  # read at once, so that the states stay in the cache


class AdaptedSettings(TierSettings):
    layers: PositiveInt
    rank: PositiveInt
    window: PositiveInt  # word pieces that the encoder reads together


class AdaptedNetwork(nn.Module):
    """A pretrained transformer reads some ten units together. Only low-rank updates to it are
    trained, so only those are saved."""

    def __init__(self, settings: AdaptedSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = PieceEncoder(TransformerSettings(kind="pieces", model=settings.encoder))
        self.backbone = load_transformer(
            settings.encoder, settings.layers, attention_probs_dropout_prob=0.0
        ).requires_grad_(False)
        for layer in list(self.backbone.modules()):
            if isinstance(layer, nn.Linear):
                update = _LowRank(layer.out_features, layer.in_features, settings.rank)
                parametrize.register_parametrization(layer, "weight", update, unsafe=True)
        self.head = Head(2 * self.backbone.config.hidden_size, settings)

    def inputs(self, documents: Sequence[Segmented]) -> dict[str, np.ndarray]:
        _, inputs = read_units(documents)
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

    def forward(
        self, ids: Tensor, owners: Tensor, marks: Tensor, lengths: Tensor, **shared: Tensor
    ) -> Tensor:
        """A unit is the mean of its pieces' states, and the state of the mark before it."""
        step = len(ids) if ids.is_cuda else _CPU_WINDOWS
        parts = zip(ids.split(step), (owners < len(marks)).split(step), strict=True)
        read = [self.backbone(part, attention_mask=real)[0] for part, real in parts]
        states = torch.cat(read).flatten(0, 1).float()
        sums = states.new_zeros(len(marks) + 1, states.shape[1])
        means = sums.index_add(0, owners.flatten(), states)[:-1] / lengths[:, None]
        return self.head(torch.cat([means, states.index_select(0, marks)], 1), **shared)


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
