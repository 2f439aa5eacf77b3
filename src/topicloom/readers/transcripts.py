"""Putting what people said together as a document, for captions and chats alike."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from topicloom.documents import Block, Cue, Document, Dropped, Turn

# A colon that belongs to a time or an address (7:40, http://) follows no name.
_LABEL = re.compile(r"([^:：\s][^:：]{0,59}?) ?(?:：|:(?=\s|$|[^\d/\\:()]))\s*")
_NAME = re.compile(r"[@#\[+]?\w[^!?;=<>{}|`\"“”。，！？；、]*")
_FIELDS = frozenset(
    """note notes warning caution tip hint example reminder important update summary contact see
    from to cc subject date time title location attendees participants agenda source step ps p.s.
    address phone email price usage error info debug hinweis achtung beispiel datum betreff von an
    ort zeit thema 注意 时间 地点 日期 主题 备注 提示 例如 地址 电话 标题 来源 说明""".split()  # noqa: SIM905
)


class Message(NamedTuple):
    speaker: str | None  # None: whoever spoke last goes on
    text: str
    after_pause: bool = False
    seconds: tuple[float, float] | None = None


def split_label(line: str) -> tuple[str, str] | None:
    """The name and the text of a `Name: text` line, if what stands first could be a name."""
    label = _LABEL.match(line)
    if label is None or not could_be_name(label[1]):
        return None
    name = label[1].strip()
    if name.startswith("[") and name.endswith("]"):
        name = name[1:-1]
    return name, line[label.end() :]


def could_be_name(name: str) -> bool:
    words = name.partition("(")[0].split()
    lower_case = sum(word.islower() for word in words)
    return (
        _NAME.fullmatch(name) is not None
        and 0 < len(words) <= 5
        and (lower_case < 3 or lower_case == len(words) == 3)
        and not (lower_case and words[-1].islower() and words[0].istitle() and len(words) > 2)
        and words[0].lower() not in _FIELDS
        and len(words[0].encode(errors="replace")) <= 36
    )


def assemble(
    name: str, kind: str, messages: Iterable[Message], dropped: list[Dropped], joiner: str
) -> Document:
    """A line `Name: text` for each turn. `joiner` stands between the messages of one turn."""
    speaker = None
    spoken = []
    for message in messages:
        # One person, whether the name was typed or pasted with other spaces and accents.
        speaker = " ".join(unicodedata.normalize("NFC", message.speaker or "").split()) or speaker
        if message.text:
            spoken.append((speaker, message))
    lines, blocks, turns, cues, pauses = [], [], [], [], []
    position = 0
    for speaker, group in groupby(spoken, key=lambda pair: pair[0]):
        run = [message for _, message in group]
        label = f"{speaker}: " if speaker else ""
        text = joiner.join(message.text for message in run)
        lines.append(label + text)
        if speaker:
            blocks.append(Block(position, position + len(label), "label"))
            position += len(label)
            turns.append(Turn(speaker, text, position))
        if joiner == " ":  # a sentence may run on from one cue to the next
            blocks.append(Block(position, position + len(text)))
        for message in run:
            end = position + len(message.text)
            if joiner != " ":
                blocks.append(Block(position, end))
            if message.seconds:
                cues.append(Cue(position, end, *message.seconds))
            if message.after_pause:
                pauses.append(position)
            position = end + 1
    return Document(name, "\n".join(lines), kind, blocks, turns, cues, pauses, dropped)
