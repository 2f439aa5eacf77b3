"""Encoders with one row per word. They cut words alike, so their rows line up."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from hashlib import shake_128
from pathlib import Path

import numpy as np

from topicloom.encoders.base import Encoded, Encoder
from topicloom.encoders.vocabulary import UNKNOWN, Vocabulary
from topicloom.encoders.words import jieba, tokenize


def _words(unit: str) -> list[str]:
    return tokenize(unit) or [""]


class WordEncoder(Encoder):
    @cached_property
    def vocabulary(self) -> Vocabulary:
        assert self.folder is not None
        return Vocabulary.load(self.folder)

    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        ids = self.vocabulary.ids
        return [Encoded.of_tokens(ids(_words(unit)) for unit in units) for units in documents]

    @property
    def dimensions(self) -> int:
        return self.vocabulary.vectors.shape[1]

    def table(self) -> np.ndarray:
        return self.vocabulary.vectors

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)


class TagEncoder(Encoder):
    """A word's tag in jieba's dictionary, which is what its tagger gives without the HMM."""

    @cached_property
    def _ids(self) -> dict[str, int]:
        with jieba().get_dict_file() as dictionary:
            tags = {word: tag for word, _, tag in (line.decode().split() for line in dictionary)}
        ids = {tag: UNKNOWN + 1 + rank for rank, tag in enumerate(sorted(set(tags.values())))}
        return {word: ids[tag] for word, tag in tags.items()}

    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        ids = self._ids
        return [
            Encoded.of_tokens([ids.get(word, UNKNOWN) for word in _words(unit)] for unit in units)
            for units in documents
        ]

    @property
    def dimensions(self) -> int:
        return 64  # jieba has 55 tags


class BloomEncoder(Encoder):
    def encode(self, documents: Sequence[Sequence[str]]) -> list[Encoded]:
        shape = self.settings.bits, self.settings.hashes
        return [
            Encoded.of_tokens([_bits(word, *shape) for word in _words(unit)] for unit in units)
            for units in documents
        ]

    @property
    def dimensions(self) -> int:
        return self.settings.bits + 1


@lru_cache(maxsize=2**18)
def _bits(word: str, bits: int, hashes: int) -> list[int]:
    digest = shake_128(word.encode(errors="replace")).digest(4 * hashes)
    return (1 + np.frombuffer(digest, "<u4") % bits).tolist()
