"""A prepared linking corpus: a folder of files in the forms that users' own data has."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from topicloom.documents import SPLITS, Split
from topicloom.outputs import staged
from topicloom.readers.knowledge_base import Entity, read_entities
from topicloom.readers.mentions import Passage, as_record, passages_in

KB = "kb.jsonl"


@dataclass(frozen=True)
class LinkingCorpus:
    entities: list[Entity]
    splits: dict[Split, list[Passage]]

    def save(self, folder: Path) -> None:
        with staged(folder) as draft:
            draft.mkdir()
            _write(draft / KB, map(asdict, self.entities))
            for split in SPLITS:
                _write(draft / f"{split}.jsonl", map(as_record, self.splits.get(split, [])))


def entities_in(path: Path) -> list[Entity]:
    return read_entities(path.read_bytes(), str(path))


def load_split(folder: Path, split: Split) -> list[Passage]:
    return passages_in(folder / f"{split}.jsonl")


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
