"""From a sequence of vectors to one."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def max_pool(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(~mask[..., None], -torch.inf).max(-2).values


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True)


def attend(states: Tensor, scores: Tensor, mask: Tensor) -> Tensor:
    weights = scores.masked_fill(~mask, -torch.inf).softmax(-1)
    return (weights[..., None] * states).sum(-2)


class Convolutions(nn.Module):
    """Filters of several widths, each max-pooled over the sequence."""

    def __init__(self, inputs: int, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.widths, self.width = list(widths), len(widths) * filters
        # As matrix products: convolution kernels are planned anew for every shape of batch.
        self.filters = nn.ModuleList(nn.Linear(width * inputs, filters) for width in widths)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        steps, widest = vectors.shape[1], max(self.widths)
        padded = F.pad(vectors * mask[..., None], (0, 0, 0, widest - 1))
        windows = torch.cat([padded[:, n : n + steps] for n in range(widest)], -1)
        maps = [
            filters(windows[..., : width * vectors.shape[2]])
            for width, filters in zip(self.widths, self.filters, strict=True)
        ]
        return max_pool(torch.cat(maps, -1), mask).relu()
