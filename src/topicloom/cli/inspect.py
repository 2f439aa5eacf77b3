"""`topicloom inspect`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topicloom.cli import common
from topicloom.terminal import json_line, printable

if TYPE_CHECKING:
    from topicloom.documents import Document


@click.command()
@common.files_argument
@common.format_option("text", "jsonl")
@common.output_option
@common.encoding_option
def inspect(files: tuple[str, ...], form: str, output: Path | None, encoding: str | None) -> None:
    """Show what is read from documents and knowledge bases, and what is dropped."""
    batch = common.Batch(files)
    with batch.writing(output) as stream:
        for record in batch.read(lambda path: _records(path, encoding)):
            stream.write(json_line(record) if form == "jsonl" else printable(_for_people(record)))


def _records(path: str, encoding: str | None) -> Iterator[dict[str, Any]]:
    from topicloom.readers.files import parse
    from topicloom.readers.knowledge_base import is_knowledge_base, read_entities
    from topicloom.readers.source import as_text, read_bytes

    data = read_bytes(path)
    if is_knowledge_base(data, path, encoding):
        entities = [
            {name: value for name, value in asdict(entity).items() if value is not None}
            for entity in read_entities(data, path, encoding)
        ]
        yield {"id": path, "kind": "knowledge base", "entities": entities}
    else:
        yield from map(_record, parse(as_text(data, path, encoding), path))


def _record(document: Document) -> dict[str, Any]:
    from topicloom.readers.units import split_units

    record = {
        "id": document.id,
        "kind": document.kind,
        "text": document.text,
        "speakers": document.speakers,
        "turns": [{"speaker": turn.speaker, "text": turn.text} for turn in document.turns],
        "units": split_units(document).texts,
        "dropped": [asdict(dropped) for dropped in document.dropped],
    }
    if cues := document.cues:
        return record | {"start_s": cues[0].start_s, "end_s": max(cue.end_s for cue in cues)}
    return record


def _for_people(record: dict[str, Any]) -> str:
    lines = [f"== {record['id']}", f"kind: {record['kind']}"]
    if "entities" in record:
        lines += [
            f"entities: {len(record['entities'])}",
            "",
            "id | name | aliases | type | description",
        ]
        for entity in record["entities"]:
            shown = entity | {"aliases": "; ".join(entity["aliases"])}
            lines.append(" | ".join(" ".join(str(value).split()) for value in shown.values()))
        return "\n".join([*lines, "\n"])
    lines += [f"characters: {len(record['text'])}", f"units: {len(record['units'])}"]
    if record["turns"]:
        lines += [f"turns: {len(record['turns'])}", f"speakers: {'; '.join(record['speakers'])}"]
    if "start_s" in record:
        lines.append(f"seconds: {record['start_s']} to {record['end_s']}")
    for dropped in record["dropped"]:
        place = f", line {dropped['line']}" if dropped["line"] else ""
        lines.append(f"dropped ({dropped['reason']}{place}): {dropped['text']}")
    return "\n".join([*lines, "", record["text"].rstrip(), "\n"])
