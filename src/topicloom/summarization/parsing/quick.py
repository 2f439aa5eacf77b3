"""Three of Stanza's layers, computed in ways that are quicker on a CPU. Weights stay the same."""

from functools import partial
from typing import Any

import numpy as np
import torch
from stanza.models.common.biaffine import PairwiseBilinear
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence


def _lstm(layer: nn.LSTM, packed: PackedSequence, state: Any = None) -> Any:
    """Sentences of one length need no packing, which keeps PyTorch from its fused kernel."""
    sizes = packed.batch_sizes
    if sizes[0] != sizes[-1] or packed.sorted_indices is not None:
        return nn.LSTM.forward(layer, packed, state)
    output, state = nn.LSTM.forward(layer, packed.data.view(len(sizes), int(sizes[0]), -1), state)
    return PackedSequence(output.flatten(0, 1), sizes), state


def _bilinear(layer: PairwiseBilinear, left: Tensor, right: Tensor) -> Tensor:
    """Laid out so that the large product in the middle is never copied."""
    batch, length, _ = left.shape
    middle = left @ layer.weight.transpose(1, 2).flatten(1)
    scores = middle.view(batch, -1, right.shape[2]) @ right.transpose(1, 2)
    return scores.view(batch, length, -1, right.shape[1]).transpose(2, 3) + layer.bias


def _dropout(layer: nn.Dropout, random: np.random.Generator, values: Tensor) -> Tensor:
    """One random byte for each value, where PyTorch draws eight."""
    if not layer.training:
        return values
    dropped = round(layer.p * 256)
    kept = np.frombuffer(random.bytes(values.numel()), np.uint8) >= dropped
    return values * torch.from_numpy(kept * np.float32(256 / (256 - dropped))).view(values.shape)


def quicken(model: nn.Module, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    for layer in model.modules():
        if isinstance(layer, nn.LSTM):
            layer.batch_first = False  # packed data lies step by step
            vars(layer)["forward"] = partial(_lstm, layer)
        elif isinstance(layer, PairwiseBilinear):
            vars(layer)["forward"] = partial(_bilinear, layer)
        elif isinstance(layer, nn.Dropout):
            vars(layer)["forward"] = partial(_dropout, layer, random)
