"""LDA over a corpus's entities, and their topic vectors, under any number of keywords."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, islice
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.integrity import checked, sealed
from topicloom.linking.benchmark.data import Data
from topicloom.linking.keywords import Gist
from topicloom.linking.questions import Question
from topicloom.linking.settings import TopicSettings
from topicloom.linking.topics import TopicModel

_MODEL = "topics.npz"
_ENTITIES_AT_ONCE = 2000


def words_of(gist: Gist, keywords: int | None) -> list[str]:
    """With no number of `keywords`, all content words: LDA without TextRank."""
    return gist.words if keywords is None else gist.keywords[:keywords]


@dataclass(frozen=True)
class Documents:
    """Of the first `count` entities, or of those among them whose place is `chosen`."""

    gists: Iterable[Gist]
    count: int
    keywords: int | None
    chosen: Callable[[int], bool] = lambda place: True

    def __iter__(self) -> Iterator[list[str]]:
        placed = enumerate(islice(self.gists, self.count), 1)
        return (words_of(gist, self.keywords) for place, gist in placed if self.chosen(place))


@dataclass(frozen=True)
class Relatedness:
    model: TopicModel
    gists: Mapping[str, Gist]
    keywords: int | None

    @classmethod
    def load(cls, folder: Path, gists: Mapping[str, Gist], keywords: int) -> Relatedness:
        return cls(TopicModel.from_bytes((checked(folder) / _MODEL).read_bytes()), gists, keywords)

    def vectors(self, questions: Iterable[Question]) -> dict[str, np.ndarray]:
        """Of their candidates."""
        ids = dict.fromkeys(entity for asked in questions for entity in asked.candidates)
        found: dict[str, np.ndarray] = {}
        for part in batched(ids, _ENTITIES_AT_ONCE, strict=False):
            documents = [words_of(self.gists[entity], self.keywords) for entity in part]
            found.update(zip(part, self.model.vectors(documents), strict=True))
        return found


def fit_topics(run: dict[str, Any], corpus: Path, gists: Sequence[Path], target: Path) -> None:
    settings = TopicSettings(**run["topics"])
    documents = Documents(Data(corpus).gists(gists).lines, settings.max_entities, settings.keywords)
    model = TopicModel.fit(documents, settings.topics, settings.passes, run["seed"])
    with sealed(target) as draft:
        (draft / _MODEL).write_bytes(model.to_bytes())
