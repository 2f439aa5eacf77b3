"""The jobs that turn a corpus as it is published into the folder that every other job reads."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from topicloom.corpora.lines import write_lines
from topicloom.corpora.linking.reading import folder_entities, read_corpus
from topicloom.corpora.shards import Shard
from topicloom.documents import SPLITS
from topicloom.integrity import checked, sealed
from topicloom.linking import catalogue
from topicloom.linking.benchmark.data import ENTITIES
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span, as_record


def read_shard(root: Path, hide: float, shard: Shard, target: Path) -> None:
    """A share of a folder's knowledge base, for `prepare`."""
    with sealed(target) as draft, catalogue.writing(draft / ENTITIES) as database:
        catalogue.add(database, _shown(folder_entities(root, shard), hide))


def prepare(
    form: str, root: Path | None, hide: float, target: Path, shards: Sequence[Path] = ()
) -> None:
    """A fixed random share of the entities is hidden, and their mentions become NIL."""
    corpus, tested = read_corpus(form, root), set[bytes]()

    def kept(split: str, passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            if split == "test":
                tested.add(_digest(passage.text))
            if split == "test" or _digest(passage.text) not in tested:
                yield replace(passage, spans=tuple(_without(s, hide) for s in passage.spans or ()))

    with sealed(target) as draft:
        for split in sorted(SPLITS, key=lambda split: split != "test"):
            passages = kept(split, corpus.splits.get(split, ()))
            write_lines(draft / f"{split}.jsonl", map(as_record, passages))
        with catalogue.writing(draft / ENTITIES) as database:
            catalogue.add(database, () if shards else _shown(corpus.entities, hide))
            for folder in shards:
                catalogue.absorb(database, checked(folder) / ENTITIES)
            catalogue.finish(database, corpus.kb_name)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _hidden(identifier: str, share: float) -> bool:
    return int.from_bytes(_digest(identifier)[:4]) < share * 2**32


def _shown(entities: Iterable[tuple[int, Entity]], share: float) -> Iterator[tuple[int, Entity]]:
    return ((line, entity) for line, entity in entities if not _hidden(entity.id, share))


def _without(span: Span, share: float) -> Span:
    if not share:
        return span
    kept = span.candidates and tuple(e for e in span.candidates if not _hidden(e, share))
    gold = None if span.gold is None or _hidden(span.gold, share) else span.gold
    return replace(span, gold=gold, candidates=kept)
