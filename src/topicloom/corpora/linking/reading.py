"""A linking corpus as it is published."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from topicloom.corpora.linking import bible_names, english
from topicloom.corpora.linking.corpus import LinkingCorpus
from topicloom.corpora.shards import WHOLE, Shard
from topicloom.documents import Split
from topicloom.errors import UserError
from topicloom.readers.knowledge_base import Entity, stream_entities
from topicloom.readers.mentions import Passage, stream_passages

_HELD_OUT: tuple[Split, ...] = ("dev", "test")


def read_folder(root: Path) -> LinkingCorpus:
    """kb.*, train.*, dev.* and test.* in any form that `topicloom train linker` reads.

    CCKS2020's test set has no labels. Its dev set is then the test set, as in the paper, and
    the last tenth of its training set is the dev set.
    """

    def labelled(split: Split) -> Iterator[Passage]:
        path = _find(root, f"{split}.json*")
        for passage in stream_passages(path) if path else ():
            if spans := tuple(span for span in passage.spans or () if span.labelled):
                yield replace(passage, spans=spans)

    kb = _knowledge_base(root)
    held_out = [split for split in _HELD_OUT if any(labelled(split))]
    if not held_out:
        raise UserError(f"{root}: there is no dev.json or test.json with labelled mentions here")
    train, dev, test = labelled("train"), labelled("dev"), labelled(held_out[-1])
    if len(held_out) == 1:
        cut = sum(1 for _ in train) * 9 // 10
        train, dev = islice(labelled("train"), cut), islice(labelled("train"), cut, None)
    return LinkingCorpus(folder_entities(root), {"train": train, "dev": dev, "test": test}, str(kb))


def folder_entities(root: Path, shard: Shard = WHOLE) -> Iterator[tuple[int, Entity]]:
    """The shards take the knowledge base's lines in turn."""
    path = _knowledge_base(root)
    with path.open("rb") as file:
        yield from stream_entities(
            file, str(path), wanted=lambda line: line % shard.total == shard.number
        )


def _knowledge_base(root: Path) -> Path:
    if not (path := _find(root, "kb.*", "kb_data")):
        raise UserError(f"{root}: there is no knowledge base here, such as kb.json or kb.csv")
    return path


def _find(root: Path, *patterns: str) -> Path | None:
    return next((path for name in patterns for path in sorted(root.rglob(name))), None)


def read_corpus(form: str, root: Path | None) -> LinkingCorpus:
    """With no `root`, it is the sample in the package."""
    readers = {
        "bible_names": bible_names.read,
        "nil_el": english.read_nil_el,
        "english_el": english.read_english_el,
        "folder": read_folder,
    }
    return readers[form](root) if root else read_folder(Path(__file__).with_name("sample"))
