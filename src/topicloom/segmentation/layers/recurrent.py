"""Bidirectional recurrent layers that padding cannot affect."""

import torch
from torch import Tensor, nn

from topicloom.training.devices import recur


class BiRnn(nn.Module):
    """batch x steps x inputs -> batch x steps x (forward states, backward states).

    Each sequence is reversed within its own length. Packed sequences would do the same, but
    they miss the CPU's fused kernels and need the lengths on the host.
    """

    def __init__(
        self,
        inputs: int,
        hidden: int,
        layers: int = 1,
        dropout: float = 0.0,
        cell: type[nn.LSTM | nn.GRU] = nn.LSTM,
    ) -> None:
        super().__init__()
        self.width = 2 * hidden
        widths = [inputs] + [self.width] * (layers - 1)
        self.forwards = nn.ModuleList(cell(width, hidden, batch_first=True) for width in widths)
        self.backwards = nn.ModuleList(cell(width, hidden, batch_first=True) for width in widths)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        cells = torch.arange(mask.numel(), device=mask.device).view_as(mask)
        mirrored = 2 * cells[:, :1] + mask.sum(1, keepdim=True) - 1 - cells
        source = torch.where(mask, mirrored, cells).flatten()

        def reverse(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, source).unflatten(0, mask.shape)

        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            both = recur(forwards, states), reverse(recur(backwards, reverse(states)))
            states = self.dropout(torch.cat(both, -1))
        return states * mask[..., None]


def final_states(states: Tensor, mask: Tensor) -> Tensor:
    """Of a BiRnn: each direction's state once it has read the whole sequence."""
    forwards, backwards = states.chunk(2, -1)
    rows = torch.arange(len(states), device=states.device)
    return torch.cat([forwards[rows, mask.sum(1) - 1], backwards[:, 0]], -1)
