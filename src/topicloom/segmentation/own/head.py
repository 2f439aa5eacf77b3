"""The layers that read a document's units together."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.own.cues import CUES
from topicloom.segmentation.own.settings import TierSettings

# Per unit: it opens a segment; one opens near it; it opens a section of any level; a paragraph.
OUTPUTS = 4
_REACHES = (1, 2, 4, 8, 16, 32)
LIKENESSES = 2 * len(_REACHES)


class Head(nn.Module):
    """Dilated convolutions over units that lie end to end. `before` and `after` count the units
    of its own document on each side of a unit, and nothing is read beyond those."""

    def __init__(self, inputs: int, settings: TierSettings) -> None:
        super().__init__()
        width, dropout = settings.width, settings.dropout
        self.entry = nn.Linear(inputs + CUES + LIKENESSES, width)
        self.topics = nn.Linear(inputs, settings.topics)
        self.blocks = nn.ModuleList(Block(width, step, dropout) for step in settings.dilations)
        self.norm = nn.LayerNorm(width)
        self.exit = exit_layer(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, units: Tensor, cues: Tensor, before: Tensor, after: Tensor) -> Tensor:
        here = torch.arange(units.shape[0], device=units.device)
        first, last = (here - before)[:, None], (here + after)[:, None]
        alike = likeness(self.topics(units).float(), before, after)
        states = self.entry(torch.cat([self.dropout(units), cues, alike], 1))
        for block in self.blocks:
            states = block(states, here[:, None], first, last)
        return self.exit(self.norm(states))


def exit_layer(width: int) -> nn.Linear:
    layer = nn.Linear(width, OUTPUTS)
    layer.bias.data = torch.tensor([-2.5, -1.0, -2.0, -1.0])
    return layer


class Block(nn.Module):
    taps: Tensor

    def __init__(self, width: int, step: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("taps", torch.tensor([-step, 0, step]), persistent=False)
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(3 * width, width)
        self.out = nn.Linear(width, width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, here: Tensor, first: Tensor, last: Tensor) -> Tensor:
        read = (here + self.taps).clamp(first, last).flatten()
        beside = self.norm(states).index_select(0, read).view(states.shape[0], -1)
        return states + self.dropout(self.out(self.mix(beside).relu()))


def likeness(topics: Tensor, before: Tensor, after: Tensor) -> Tensor:
    """At each reach: the cosine of the text before a gap to that after it, and to the unit."""
    here = torch.arange(topics.shape[0], device=topics.device)

    def moved(vectors: Tensor, step: int) -> Tensor:
        inside = after >= step if step > 0 else before >= -step
        return vectors.index_select(0, torch.where(inside, here + step, here)) * inside[:, None]

    def dot(one: Tensor, other: Tensor) -> Tensor:
        return (one * other).sum(1)

    own = F.normalize(topics, dim=1, eps=1e-4)
    left, right, cosines = moved(own, -1), own, []
    for reach in _REACHES:
        if reach > 1:
            left, right = left + moved(left, -reach // 2), right + moved(right, reach // 2)
        scale = 4 * (dot(left, left) + 1e-4).rsqrt()
        cosines += [
            dot(left, right) * scale * (dot(right, right) + 1e-4).rsqrt(),
            dot(left, own) * scale,
        ]
    return torch.stack(cosines, 1)
