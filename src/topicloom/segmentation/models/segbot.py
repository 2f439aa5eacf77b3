"""Li et al. 2018, SEGBOT: A Generic Neural Text Segmentation Model with Pointer Network."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.embeddings import WeightedAverage
from topicloom.segmentation.layers.recurrent import BiRnn, final_states
from topicloom.segmentation.network import Encoders, Network, Output, weighted_mean
from topicloom.segmentation.settings import SegbotSettings
from topicloom.training.devices import recur


class Segbot(Network):
    """A BiGRU encodes the units. A GRU is fed each segment's first unit and points at its last."""

    def __init__(self, settings: SegbotSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.units = WeightedAverage(encoders["words"], settings.tune_words)
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = BiRnn(
            self.units.width, settings.hidden, settings.layers, settings.dropout, nn.GRU
        )
        width = self.encoder.width
        self.decoder = nn.GRU(width, width, batch_first=True)
        self.key = nn.Linear(width, settings.hidden, bias=False)
        self.query = nn.Linear(width, settings.hidden)
        self.energy = nn.Linear(settings.hidden, 1, bias=False)

    def observe(self, examples: Iterable[Example]) -> None:
        self.units.observe(examples, "words")

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        if not rng:
            return {}
        spans = [example.document.spans for example in examples]
        most = max(map(len, spans))
        return {"spans": np.array([own + [(0, 0)] * (most - len(own)) for own in spans])}

    def forward(self, batch: Batch) -> Tensor:
        units = self.dropout(batch.tokens["words"].encode(self.units))
        return self.encoder(batch.by_document(units), batch.mask)

    def point(
        self, states: Tensor, keys: Tensor, mask: Tensor, starts: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For segments that open at `starts`: where each ends (log-probabilities over the units
        from its start on), and the decoder's state after them."""
        fed = states.gather(1, starts[..., None].expand(-1, -1, states.shape[2]))
        decoded = recur(self.decoder, fed, memory[None].contiguous())
        energies = self.energy((keys[:, None] + self.query(decoded)[:, :, None]).tanh())[..., 0]
        remaining = torch.arange(mask.shape[1], device=mask.device) >= starts[..., None]
        energies = energies.float().masked_fill(~(remaining & mask[:, None]), -torch.inf)
        return energies.log_softmax(-1), decoded[:, -1]

    def loss(self, batch: Batch, progress: float) -> Tensor:
        states, (starts, ends) = self(batch), batch.extra["spans"].unbind(-1)
        memory = final_states(states, batch.mask)
        pointers, _ = self.point(states, self.key(states), batch.mask, starts, memory)
        return -weighted_mean(
            pointers.gather(2, (ends[..., None] - 1).clamp(min=0))[..., 0], ends > 0
        )

    def predict(self, batch: Batch) -> Output:
        states, mask = self(batch), batch.mask
        keys, memory = self.key(states), final_states(states, mask)
        positions, lengths = torch.arange(mask.shape[1], device=mask.device), mask.sum(1, True)
        start = torch.zeros_like(lengths)
        closes, scores = torch.zeros_like(mask), torch.zeros_like(mask, dtype=torch.float)
        while (unfinished := start < lengths).any():
            pointers, memory = self.point(states, keys, mask, start.minimum(lengths - 1), memory)
            last = pointers[:, 0].argmax(1, keepdim=True)
            inside = unfinished & (positions >= start) & (positions <= last)
            scores = torch.where(inside, pointers[:, 0].exp(), scores)
            closes |= inside & (positions == last)
            start = last + 1
        return Output(batch.by_unit(scores).roll(1), batch.by_unit(closes).roll(1))
