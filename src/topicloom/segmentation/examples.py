"""Documents joined with their encoders' arrays, and the labels that they teach."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from topicloom.documents import OTHER, Segmented
from topicloom.encoders.base import Encoded, Encoder

_HEADING_WORDS = 500


@dataclass(frozen=True, slots=True)
class Example:
    document: Segmented
    inputs: dict[str, Encoded]

    def window(self, first: int, last: int) -> Example:
        inputs = {name: encoded.window(first, last) for name, encoded in self.inputs.items()}
        return Example(self.document.window(first, last), inputs)


@dataclass(frozen=True)
class Examples:
    """The documents at `positions`, read only when asked for."""

    documents: Sequence[Segmented]
    features: Mapping[str, Sequence[Encoded]]
    positions: Sequence[int]

    @classmethod
    def of(cls, documents: Sequence[Segmented], encoders: Mapping[str, Encoder]) -> Examples:
        units = [document.units for document in documents]
        features = {name: encoder.encode(units) for name, encoder in encoders.items()}
        return cls(documents, features, range(len(documents)))

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: int) -> Example:
        position = self.positions[index]
        inputs = {name: features[position] for name, features in self.features.items()}
        return Example(self.documents[position], inputs)

    def __iter__(self) -> Iterator[Example]:
        return map(self.__getitem__, range(len(self)))

    def gold(self) -> Iterable[Segmented]:
        return (self.documents[position] for position in self.positions)

    def token_counts(self, index: int, max_tokens: int) -> np.ndarray:
        """Per unit, in the input that has most."""
        encoded = [features[self.positions[index]] for features in self.features.values()]
        return np.minimum(max(encoded, key=lambda e: len(e.rows)).lengths, max_tokens)


@dataclass(frozen=True)
class Labels:
    topics: list[str]
    heading_words: list[str]

    @classmethod
    def of(cls, documents: Iterable[Segmented]) -> Labels:
        topics: set[str] = set()
        words: Counter[str] = Counter()
        for document in documents:
            for section in document.sections:
                topics.add(section.label)
                words.update(heading_words(section.title))
        topics -= {"", OTHER}
        return cls(sorted(topics), [word for word, _ in words.most_common(_HEADING_WORDS)])


def heading_words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", title.lower())
