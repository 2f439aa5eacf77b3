"""Self-attention: restricted to a window, and as a transformer."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.layers.pooling import attend
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.training.devices import attention_kernel


class RestrictedAttention(nn.Module):
    """Wang 2018: each state attends to `window` neighbours on either side, with a score linear
    in [h_i; h_j; h_i * h_j]; a BiLSTM then fuses each state with what it attended to."""

    def __init__(self, width: int, window: int, dropout: float) -> None:
        super().__init__()
        self.window = window
        self.score = nn.Linear(3 * width, 1, bias=False)
        self.fuse = BiRnn(2 * width, width // 2, dropout=dropout)

    def context(self, states: Tensor, mask: Tensor) -> Tensor:
        reach, size = (self.window, self.window), 2 * self.window + 1
        neighbours = F.pad(states, (0, 0, *reach)).unfold(1, size, 1).transpose(2, 3)
        present = F.pad(mask, reach).unfold(1, size, 1) | ~mask[..., None]
        own, other, product = self.score.weight[0].chunk(3)
        query = (other + product * states)[:, :, None]
        scores = (states * own).sum(-1, keepdim=True) + (neighbours * query).sum(-1)
        return attend(neighbours, scores, present)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.fuse(torch.cat([states, self.context(states, mask)], -1), mask)


class Transformer(nn.Module):
    """Pre-norm layers, over vectors that already carry their positions."""

    def __init__(self, width: int, layers: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, 4 * width, dropout, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        with attention_kernel(states.device):
            for layer in self.layers:
                states = layer(states, src_key_padding_mask=~mask)
        return self.norm(states)
