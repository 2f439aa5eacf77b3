"""A prepared corpus, and what is encoded of its entities. Both stay on the disk."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.corpora.lines import Lines
from topicloom.corpora.shards import WHOLE, Shard
from topicloom.documents import Split
from topicloom.integrity import checked
from topicloom.linking.catalogue import Catalogue, ReadOnly
from topicloom.linking.keywords import Gist
from topicloom.linking.questions import Question, ask, batches
from topicloom.readers.mentions import Passage, passage

ENTITIES, ENCODED = "entities.sqlite", "encoded.jsonl"
_ROWS_AT_ONCE = 50_000


class Data:
    def __init__(self, folder: Path) -> None:
        """Its files are checked now, so that no damage comes to light hours into a job."""
        self.folder = checked(folder)
        self.database = ReadOnly(folder / ENTITIES)
        self.entities = Catalogue(self.database)

    def passages(self, split: Split) -> Lines[Passage]:
        return Lines([self.folder / f"{split}.jsonl"], lambda record: passage(record, split, ""))

    def share(self, split: Split, shard: Shard) -> Iterator[Passage]:
        own = shard.of(len(passages := self.passages(split)))
        return (passages[number] for number in own)

    def questions(self, split: Split) -> Sequence[Question]:
        return _Questions(self.passages(split), self.entities)

    def batches(self, split: Split, shard: Shard = WHOLE) -> Iterator[list[Question]]:
        asked = ask(self.share(split, shard), self.entities.names, self.entities)
        return batches(asked, _ROWS_AT_ONCE)

    def gists(self, shards: Sequence[Path]) -> Encoded[Gist]:
        return Encoded(self.entities, shards, Gist._make)

    def tokens(self, shards: Sequence[Path]) -> Encoded[list[int]]:
        return Encoded(self.entities, shards, list)


class _Questions(Sequence[Question]):
    def __init__(self, passages: Sequence[Passage], entities: Catalogue) -> None:
        self._passages, self._entities = passages, entities

    @cached_property
    def _firsts(self) -> np.ndarray:
        return np.cumsum([0, *(len(own.spans or ()) for own in self._passages)])

    def __iter__(self) -> Iterator[Question]:
        return ask(self._passages, self._entities.names, self._entities)

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def __getitem__(self, position: int) -> Question:  # type: ignore[override]
        position = range(len(self))[position]
        number = int(self._firsts.searchsorted(position, "right")) - 1
        asked = ask([self._passages[number]], self._entities.names, self._entities, number)
        return next(islice(asked, position - self._firsts[number], None))


class Encoded[Item](Mapping[str, Item]):
    """By id. Its `lines` follow the entities' shuffled order."""

    def __init__(
        self, entities: Catalogue, shards: Sequence[Path], parse: Callable[[Any], Item]
    ) -> None:
        self._entities = entities
        self.lines = Lines((checked(folder) / ENCODED for folder in shards), parse)

    def __getitem__(self, identifier: str) -> Item:
        return self.lines[self._entities.number(identifier)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entities)

    def __len__(self) -> int:
        return len(self.lines)
