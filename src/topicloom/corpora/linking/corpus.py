"""A linking corpus as its reader gives it."""

from collections.abc import Iterable
from dataclasses import dataclass

from topicloom.documents import Split
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage


@dataclass(frozen=True)
class LinkingCorpus:
    """Its parts may be streams, which can be read only once."""

    entities: Iterable[tuple[int, Entity]]  # each with its line, or its place in a list
    splits: dict[Split, Iterable[Passage]]
    kb_name: str = "kb"  # for messages
