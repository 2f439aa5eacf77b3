"""The network of `accurate`: small readers that vote, over two things that stay frozen, which are
a sentence encoder and the word table of `fast`."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.documents import Segmented
from topicloom.segmentation.own.cues import CUES, read_units
from topicloom.segmentation.own.head import LIKENESSES, Block, exit_layer, likeness
from topicloom.segmentation.own.sentences import PARTS, Sentences
from topicloom.segmentation.own.settings import AccurateSettings
from topicloom.segmentation.own.words import OPENING_WORDS, Lexicon
from topicloom.training.devices import quickest_dtype, recur

_NEIGHBOURS = 6  # on either side, with which a unit is compared one by one
_RUN = 200  # units that the LSTM reads in a row while it learns
_AFTER_LSTM = 2  # blocks


class AccurateNetwork(nn.Module):
    table: Tensor
    centre: Tensor  # of the sentence vectors in the training text,
    spread: Tensor  # and their standard deviation

    def __init__(
        self, settings: AccurateSettings, lexicon: Lexicon, table: np.ndarray, device: torch.device
    ) -> None:
        super().__init__()
        self.settings, self.lexicon = settings, lexicon
        self.sentences = Sentences(settings.encoder, settings.pieces, device)
        self.register_buffer("table", torch.from_numpy(table), persistent=False)
        self.register_buffer("centre", torch.zeros(PARTS * self.sentences.width))
        self.register_buffer("spread", torch.ones(PARTS * self.sentences.width))
        self.readers = nn.ModuleList(self.new_reader() for _ in range(settings.readers))

    def new_reader(self) -> Reader:
        return Reader(len(self.centre), (1 + OPENING_WORDS) * self.table.shape[1], self.settings)

    def standardise_on(self, units: Sequence[str]) -> None:
        vectors = torch.from_numpy(self.sentences.vectors(units)).flatten(1).float()
        self.centre[:], self.spread[:] = vectors.mean(0), vectors.std(0) + 1e-6

    def inputs(self, documents: Sequence[Segmented]) -> dict[str, np.ndarray]:
        words, inputs = read_units(documents)
        return inputs | {
            "rows": self.lexicon.rows(words, self.settings.max_tokens),
            "vectors": self.sentences.vectors([unit for each in documents for unit in each.units]),
        }

    def forward(self, **inputs: Tensor) -> Tensor:
        evidence = self.evidence(**inputs)
        return torch.stack([reader(*evidence)[0].float() for reader in self.readers]).mean(0)

    def evidence(
        self, rows: Tensor, vectors: Tensor, cues: Tensor, before: Tensor, after: Tensor
    ) -> tuple[Tensor, ...]:
        """What every reader is given."""
        sums = F.embedding_bag(rows, self.table, mode="sum")
        opening = F.embedding(rows[:, :OPENING_WORDS], self.table).flatten(1)
        words = torch.cat([F.layer_norm(sums, sums.shape[1:], eps=1e-3), opening], 1)
        sentences = self.standardised(vectors)
        subjects = F.normalize(sentences[:, : self.sentences.width], dim=1)
        compared = _neighbours(subjects, before), likeness(subjects, before, after)
        return sentences, words, torch.cat([cues, *compared], 1), before, after

    def standardised(self, vectors: Tensor) -> Tensor:
        centred = vectors.flatten(1) - self.centre
        return centred.div_(self.spread).to(quickest_dtype(vectors.device))


def _neighbours(subjects: Tensor, before: Tensor) -> Tensor:
    """Each unit's cosine to those before it and after it, in its own document."""
    cosines = subjects.new_zeros(len(subjects), 2, _NEIGHBOURS)
    for step in range(1, _NEIGHBOURS + 1):
        pairs = 4 * (subjects[step:] * subjects[:-step]).sum(1) * (before[step:] >= step)
        cosines[step:, 0, step - 1] = cosines[:-step, 1, step - 1] = pairs
    return cosines.flatten(1)


class Reader(nn.Module):
    """Dilated convolutions, as in the head of `fast`, with a two-way LSTM among them."""

    def __init__(self, sentences: int, words: int, settings: AccurateSettings) -> None:
        super().__init__()
        width, dropout = settings.width, settings.dropout
        self.sentences, self.words = nn.Linear(sentences, width), nn.Linear(words, width)
        self.topics = nn.Linear(2 * width, settings.topics)
        self.entry = nn.Linear(2 * width + CUES + 2 * _NEIGHBOURS + 2 * LIKENESSES, width)
        self.blocks = nn.ModuleList(Block(width, step, dropout) for step in settings.dilations)
        self.lstm_norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.norm, self.exit = nn.LayerNorm(width), exit_layer(width)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, sentences: Tensor, words: Tensor, cues: Tensor, before: Tensor, after: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each unit's logits, and the state that they come from."""
        here = torch.arange(len(cues), device=cues.device)
        places = here[:, None], (here - before)[:, None], (here + after)[:, None]
        # One mask for all units of a batch: drawing one for each takes longer than the layer.
        sentences = sentences * self.dropout(sentences.new_ones(sentences.shape[1]))
        units = F.gelu(torch.cat([self.sentences(sentences), self.words(words)], 1))
        alike = likeness(self.topics(units).float(), before, after)
        states = self.entry(torch.cat([self.dropout(units), cues, alike], 1))
        blocks = list(self.blocks)
        for block in blocks[:-_AFTER_LSTM]:
            states = block(states, *places)
        states = states + self.dropout(self._recalled(self.lstm_norm(states), before))
        for block in blocks[-_AFTER_LSTM:]:
            states = block(states, *places)
        states = self.norm(states)
        return self.exit(states), states

    def _recalled(self, states: Tensor, before: Tensor) -> Tensor:
        if self.training:  # rows of one length, whatever documents they hold, need no padding
            rows = max(len(states) // _RUN, 1)
            padded = F.pad(states, (0, 0, 0, -len(states) % rows)).unflatten(0, (rows, -1))
            return recur(self.lstm, padded).flatten(0, 1)[: len(states)].to(states.dtype)
        documents = states.tensor_split((before == 0).nonzero().flatten().tolist()[1:])
        return torch.cat([recur(self.lstm, each[None])[0] for each in documents]).to(states.dtype)
