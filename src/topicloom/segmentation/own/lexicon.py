"""Choosing the words that `fast` knows, and giving them what a multilingual encoder knows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from topicloom.encoders.settings import TransformerSettings
from topicloom.encoders.transformer import SentenceEncoder
from topicloom.segmentation.own.settings import FastSettings
from topicloom.segmentation.own.words import UNKNOWN, Lexicon, Words
from topicloom.training.settings import Device

_STEP = 100_000  # units
_PIECE_WEIGHT = 0.004  # of the encoder's Chinese words: as if seen a few times


def learn_lexicon(
    corpora: Iterable[Sequence[str]], settings: FastSettings, device: Device
) -> tuple[Lexicon, np.ndarray]:
    """From each corpus's units: the lexicon, and the encoder's vector for each of its rows."""
    encoder = SentenceEncoder(
        TransformerSettings(kind="sentences", model=settings.encoder), device=device
    )
    weights: dict[str, float] = defaultdict(float)
    for units in corpora:
        counts: Counter[str] = Counter()
        for first in range(0, len(units), _STEP):
            counts.update(dict(_spellings(Words.of(units[first : first + _STEP]))))
        scale = counts.total() ** -0.5  # so that a small corpus gets its words in
        for spelling, count in counts.items():
            weights[spelling] += count * scale
    # The Chinese corpora are small, and hold little that is everyday or in traditional script.
    for piece in sorted(encoder.tokenizer.get_vocab()):
        if len(piece) <= 2 and all("\u3400" <= character <= "\u9fff" for character in piece):
            weights[piece] += _PIECE_WEIGHT

    keys, spellings = _commonest(weights, settings.words)
    vectors = encoder.encode([spellings])[0].rows.astype(np.float32)
    vectors = (vectors - vectors.mean(0)) / vectors.std()
    reserved = (UNKNOWN + 1, 0)
    return Lexicon(np.pad(keys, reserved)), np.pad(vectors, (reserved, (0, 0)))


def _spellings(words: Words) -> Iterator[tuple[str, int]]:
    """Each key as it is spelt at each length, with its count."""
    variants = words.keys * np.uint64(101) + (2 * words.lengths + words.named).astype(np.uint64)
    _, firsts, counts = np.unique(variants, return_index=True, return_counts=True)
    spans = words.starts[firsts].tolist(), words.lengths[firsts].tolist(), counts.tolist()
    for start, length, count in zip(*spans, strict=True):
        yield words.text[start : start + length], count


def _commonest(weights: dict[str, float], size: int) -> tuple[np.ndarray, list[str]]:
    """Whole words fill most of the lexicon, and the stems of those left over fill the rest."""
    spellings = sorted(weights, key=weights.__getitem__, reverse=True)
    words = Words.of(spellings)
    firsts = words.counts.cumsum() - words.counts
    weight = np.array([weights[spelling] for spelling in spellings])

    def ranked(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found, best, groups = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(-np.bincount(groups, weight), kind="stable")
        return found[order], best[order]

    keys, stems = words.keys[firsts], words.stems[firsts]
    whole = np.isin(keys, ranked(keys)[0][: size * 9 // 10])
    chosen, best = (part[:size] for part in ranked(np.where(whole, keys, stems)))
    # A stem is spelt as the commonest word that goes by it; a Chinese character as itself.
    alone = words.ideographs[firsts] & ~whole
    return chosen, [spellings[at][:1] if alone[at] else spellings[at] for at in best]


class DerivedTable(nn.Module):
    """The word table while it is trained: a function of the encoder's vectors, so that what is
    learnt of one word carries over to rare words and to the other languages."""

    vectors: Tensor

    def __init__(self, vectors: np.ndarray, settings: FastSettings) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)
        inputs, outputs = vectors.shape[1], settings.dimensions
        self.direct = nn.Linear(inputs, outputs)
        self.hidden = nn.Sequential(nn.Linear(inputs, inputs), nn.GELU())
        self.indirect = nn.Linear(inputs, outputs + 1)
        self.free = nn.Parameter(torch.zeros(min(settings.free_words, len(vectors)), outputs + 1))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, table: Tensor) -> Tensor:
        vectors = self.dropout(self.vectors) / 2
        free = nn.functional.pad(self.free, (0, 0, 0, len(vectors) - len(self.free)))
        learnt = self.indirect(self.hidden(vectors)) + free
        rows = (self.direct(vectors) + learnt[:, 1:]) * 2 * learnt[:, :1].sigmoid()
        return torch.cat([table[:UNKNOWN], rows[UNKNOWN:]])
