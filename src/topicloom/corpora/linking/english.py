"""The English corpora, whose mentions bring their own candidates."""

import json
from pathlib import Path
from typing import Any

from topicloom.corpora.linking.corpus import LinkingCorpus
from topicloom.documents import Split
from topicloom.readers.jsons import json_records
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span

_NIL_EL_FILES: dict[Split, str] = {"train": "train", "dev": "valid", "test": "test"}


def read_nil_el(root: Path) -> LinkingCorpus:
    def rows(name: str) -> list[dict[str, Any]]:
        path = root / "data" / "processed" / f"{name}.jsonl"
        return [row for _, row in json_records(path.read_text("utf-8"), str(path))]

    entities = {
        row["title"]: Entity(
            row["title"],
            row["title"],
            type=next(iter(row.get("type") or [""])),  # the most specific
            description=row["abstract"].replace("::;", "\n"),
        )
        for row in rows("kb")
    }
    splits: dict[Split, list[Passage]] = {}
    for split, name in _NIL_EL_FILES.items():
        splits[split] = []
        for number, row in enumerate(rows(name), 1):
            left, mention = row["left_context"], row["mention"]
            gold = None if row["answer"] == "NIL" else row["answer"]
            candidates = tuple(title for title in row["candidate_title"] if title in entities)
            span = Span(
                len(left), len(left) + len(mention), True, gold, (), candidates, ordered=False
            )
            text = left + mention + row["right_context"]
            splits[split].append(Passage(f"{name}.{number}", text, (span,)))
    return LinkingCorpus([*enumerate(entities.values(), 1)], {**splits})


def read_english_el(root: Path) -> LinkingCorpus:
    """Five test sets. Their candidates, pooled, are the knowledge base."""
    entities, passages = {}, []
    for path in sorted(root.rglob("*.json")):
        for name, document in json.loads(path.read_bytes()).items():
            columns, spans = document["entities"], []
            for start, end, gold, titles, descriptions in zip(
                columns["starts"],
                columns["ends"],
                columns["processed_entity_names"],
                columns["entity_candidates"],
                columns["entity_candidates_descriptions"],
                strict=True,
            ):
                for title, description in zip(titles, descriptions, strict=True):
                    lead = description.removeprefix(title).strip()
                    entities[title] = Entity(title, title, description=lead)
                spans.append(Span(start, end, True, gold or None, (), tuple(titles)))
            passages.append(Passage(f"{path.stem}/{name}", document["sentence"], tuple(spans)))
    return LinkingCorpus([*enumerate(entities.values(), 1)], {"test": passages})
