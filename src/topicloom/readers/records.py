"""JSON Lines, with a document on each line, and the JSON files that are supported."""

from typing import Any

from topicloom.documents import Block, Document
from topicloom.errors import UserError
from topicloom.readers.captions import read_whisper, whisper_segments
from topicloom.readers.exports import read_json_export
from topicloom.readers.jsons import default_ids, json_values
from topicloom.readers.markdown import read_plain
from topicloom.readers.turns import read_turns

_KEYS = ("sentences", "segments", "text", "dialogue")


def read_json(text: str, name: str) -> list[Document]:
    """A document for each object, or one for an array of timed segments, messages or turns."""
    records = list(json_values(text, name))
    if not records:
        raise UserError(f"{name}: this JSON holds no object")
    if text.lstrip().startswith("["):
        values = [value for _, value in records]
        if whole := _recording_or_export(values, name):
            return [whole]
        if isinstance(values[0], dict) and values[0].keys() & {"speaker", "role"}:
            return [read_turns(values, name, name)]
    ids = default_ids(name, [line for line, _ in records])
    return [
        _document(record, default_id, f"{name}:{line}")
        for (line, record), default_id in zip(records, ids, strict=True)
    ]


def _recording_or_export(value: Any, name: str) -> Document | None:
    timed = whisper_segments(value)
    return read_json_export(value, name) if timed is None else read_whisper(timed, name)


def _document(record: Any, default_id: str, place: str) -> Document:
    record = record if isinstance(record, dict) else {}
    given = record.get("id")
    if not isinstance(given, str | int | float | None):
        raise UserError(f'{place}: "id" must be a string or a number')
    name = default_id if given is None else str(given)
    if whole := _recording_or_export(record, default_id if "messages" in record else name):
        return whole
    if not record.keys() & _KEYS:
        raise UserError(
            f"{place}: JSON other than a transcript or a chat export needs "
            '"text", "sentences", "segments" or "dialogue" in each object'
        )
    if record.keys() & _KEYS == {"dialogue"}:
        return read_turns(record["dialogue"], name, place)
    if isinstance(text := record.get("text"), str) and "sentences" not in record:
        return read_plain(text, name)
    sentences = record.get("sentences")
    if isinstance(segments := record.get("segments"), list) and sentences is None:
        nested = all(isinstance(segment, list) for segment in segments)
        sentences = [sentence for segment in segments for sentence in segment] if nested else None
    if not (isinstance(sentences, list) and all(isinstance(item, str) for item in sentences)):
        raise UserError(
            f'{place}: "text" must be a string, "sentences" a list of strings, '
            'and "segments" a list of such lists'
        )
    blocks, position = [], 0
    for sentence in sentences:
        blocks.append(Block(position, position + len(sentence), "sentence"))
        position += len(sentence) + 1
    return Document(name, "\n".join(sentences), "sentences", blocks)
