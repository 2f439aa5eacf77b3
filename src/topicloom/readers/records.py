"""JSON Lines, with a document on each line, and the JSON files that are supported."""

from typing import Any

from topicloom.documents import Block, Document
from topicloom.errors import UserError
from topicloom.readers.captions import read_whisper, whisper_segments
from topicloom.readers.chats import read_chat
from topicloom.readers.markdown import read_plain
from topicloom.readers.source import json_lines, json_value, unsupported
from topicloom.readers.transcripts import Message, assemble

_KEYS = ("sentences", "segments", "text", "dialogue")


def read_json(text: str, name: str) -> list[Document]:
    """One JSON value, or JSON Lines under another name."""
    first, _, rest = text.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{"):
        return read_lines(text, name)
    value = json_value(text, name)
    if (segments := whisper_segments(value)) is not None:
        return [read_whisper(segments, name)]
    if not (isinstance(value, dict) and value.keys() & _KEYS):
        raise unsupported(name, "JSON other than Whisper's or a document on each line")
    return [_document(value, name, f"{name}:1")]


def read_lines(text: str, name: str) -> list[Document]:
    records = list(json_lines(text, name))
    return [
        _document(record, f"{name}:{line}" if len(records) > 1 else name, f"{name}:{line}")
        for line, record in records
    ]


def _document(record: Any, default_id: str, place: str) -> Document:
    if not (isinstance(record, dict) and record.keys() & _KEYS):
        raise UserError(f'{place}: a JSON line needs "text", "sentences", "segments" or "dialogue"')
    given = record.get("id")
    if not isinstance(given, str | int | float | None):
        raise UserError(f'{place}: "id" must be a string or a number')
    name = default_id if given is None else str(given)
    if record.keys() & _KEYS == {"dialogue"}:
        return _dialogue(record["dialogue"], name, place)
    if (timed := whisper_segments(record)) is not None:
        return read_whisper(timed, name)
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


def _dialogue(value: Any, name: str, place: str) -> Document:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if isinstance(value, str):
        return read_chat(value, name) or Document(name, value)
    messages = []
    for turn in value if isinstance(value, list) else [None]:
        match turn:
            case {"speaker": str(speaker), "text": str(text)} if speaker.strip():
                messages.append(Message(speaker.strip(), text.strip()))
            case _:
                raise UserError(
                    f'{place}: "dialogue" must be a string, a list of lines, '
                    'or a list of {"speaker", "text"}'
                )
    return assemble(name, "chat", messages, [], "\n")
