"""A conversation that is a value in JSON or in a table: its text, its lines or its turns."""

import re
from collections.abc import Iterable
from typing import Any

from topicloom.documents import Document
from topicloom.errors import UserError
from topicloom.readers.chats import read_chat
from topicloom.readers.jsons import scalar_text
from topicloom.readers.source import LINE_END
from topicloom.readers.transcripts import Message, assemble, split_label

_SPEAKER = ("speaker", "name", "author", "sender", "from", "role")
_TEXT = ("text", "content", "utterance", "message", "value")
_ESCAPED_BREAK = re.compile(r"\\n[^\\:]{1,60}: ")  # before a name, as some exports write it


def read_turns(said: Any, name: str, place: str) -> Document:
    """Whatever doesn't look like a chat, such as one person's notes, is one here all the same."""
    if isinstance(said, list):
        if not all(isinstance(item, str) for item in said):
            return _assembled(name, (_message(item, place) for item in said))
        said = "\n".join(said)
    text = scalar_text(said, "a dialogue", place)
    if _ESCAPED_BREAK.search(text) and not LINE_END.search(text):
        text = re.sub(r"(?:\\r)?\\n", "\n", text)
    return read_chat(text, name) or _assembled(name, map(_labelled, LINE_END.split(text)))


def _labelled(line: str) -> Message:
    return Message(*(split_label(line.strip()) or (None, line.strip())))


def _message(item: Any, place: str) -> Message:
    if isinstance(item, str):
        return _labelled(item)
    if isinstance(item, dict):
        fields = {str(key).strip().lower(): value for key, value in item.items()}
        keys = (next(filter(fields.__contains__, names), None) for names in (_SPEAKER, _TEXT))
        item = [fields[key] for key in keys if key]
    if not (isinstance(item, list | tuple) and len(item) == 2):
        raise UserError(
            f'{place}: a turn must be "Name: text", ["Name", "text"] or '
            '{"speaker": "Name", "text": "text"}'
        )
    return Message(scalar_text(item[0], "a speaker", place), scalar_text(item[1], "a turn", place))


def _assembled(name: str, messages: Iterable[Message]) -> Document:
    return assemble(name, "chat", messages, [], "\n")
