"""Word vectors with their words and counts, as stored in a folder."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from topicloom.integrity import reading

PADDING, UNKNOWN = 0, 1
RESERVED = ["<padding>", "<unknown>"]


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # RESERVED, then the words, commonest first
    counts: np.ndarray
    vectors: np.ndarray  # words x dimensions, float16; zero for padding

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def ids(self, words: Iterable[str]) -> list[int]:
        index = self._index
        return [index.get(word, UNKNOWN) for word in words]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.json").write_text(json.dumps(self.words, ensure_ascii=False), "utf-8")
        np.savez(folder / "vectors.npz", counts=self.counts, vectors=self.vectors)

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        with reading(folder), np.load(folder / "vectors.npz") as arrays:
            words = json.loads((folder / "words.json").read_text("utf-8"))
            return cls(words, arrays["counts"], arrays["vectors"])
