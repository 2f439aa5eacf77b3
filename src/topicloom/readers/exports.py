"""The chat exports that are data, not text: Slack's, Telegram's and DiscordChatExporter's."""

import html
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from topicloom.documents import Document, Dropped
from topicloom.errors import UserError
from topicloom.readers.transcripts import Message, assemble

_LONG_PAUSE_S = 3600
_SLACK_SPEECH = (None, "thread_broadcast", "bot_message", "file_share", "me_message")
_SLACK_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


class _Entry(NamedTuple):
    speaker: str | None  # None: the app's own
    text: str
    seconds: float


def read_json_export(value: Any, name: str) -> Document | None:
    """The chat in a file's JSON, or None if it is something else."""
    messages = value.get("messages") if isinstance(value, dict) else value
    match messages:
        case [{"type": "message", "ts": _}, *_]:
            kind, entries = "slack", _slack(messages)
        case [{"type": "message" | "service", "date": _, "text": _}, *_] if messages is not value:
            kind, entries = "telegram", _telegram(messages)
        case [{"author": {"name": _}, "content": _, "timestamp": _}, *_]:
            kind, entries = "discord", _discord(messages)
        case _:
            return None
    try:
        return _document(name, kind, [*entries])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise UserError(
            f"{name}: a message of this {kind.title()} export lacks its sender, text or time"
        ) from error


def read_telegram_page(source: str, name: str) -> Document | None:
    """The chat in a page of Telegram's HTML export, or None if it is another page."""
    if 'class="message default clearfix' not in source:
        return None
    from selectolax.lexbor import LexborHTMLParser

    entries, speaker = [], ""
    for message in LexborHTMLParser(source.replace("<br>", "\n")).css("div.message.default"):
        if sender := message.css_first(".message > .body > .from_name"):
            speaker = sender.text(deep=False).strip()
        text, date = message.css_first(".text"), message.css_first(".date[title]")
        shown = (date.attributes["title"] if date else None) or ""
        try:
            time = datetime.strptime(shown[:19], "%d.%m.%Y %H:%M:%S")
        except ValueError:
            return None
        entries.append(_Entry(speaker, text.text() if text else "", time.timestamp()))
    return _document(name, "telegram", entries) if entries else None


def _slack(messages: list[Any]) -> Iterator[_Entry]:
    names = {
        message["user"]: profile.get("real_name") or profile.get("name")
        for message in messages
        if (profile := message.get("user_profile"))
    }

    def shown(markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        return sign.replace("!", "@") + (label or names.get(target) or target)

    for message in sorted(messages, key=lambda message: float(message["ts"])):
        user = message.get("user")
        speaker = names.get(user) or message.get("username") or user or message.get("bot_id")
        text = html.unescape(_SLACK_MARKUP.sub(shown, message.get("text", "")))
        is_speech = message.get("subtype") in _SLACK_SPEECH
        yield _Entry(speaker if is_speech else None, text, float(message["ts"]))


def _telegram(messages: list[Any]) -> Iterator[_Entry]:
    for message in messages:
        pieces = [message["text"]] if isinstance(message["text"], str) else message["text"]
        text = "".join(piece if isinstance(piece, str) else piece["text"] for piece in pieces)
        seconds = datetime.fromisoformat(message["date"]).timestamp()
        if message["type"] == "message":
            yield _Entry(message.get("from") or message["from_id"], text, seconds)
        else:
            yield _Entry(None, message.get("action", text), seconds)


def _discord(messages: list[Any]) -> Iterator[_Entry]:
    for message in messages:
        speaker = message["author"].get("nickname") or message["author"]["name"]
        is_speech = message.get("type", "Default") in ("Default", "Reply")
        seconds = datetime.fromisoformat(message["timestamp"]).timestamp()
        yield _Entry(speaker if is_speech else None, message["content"], seconds)


def _document(name: str, kind: str, entries: list[_Entry]) -> Document:
    messages, dropped, before = [], [], None
    for speaker, text, seconds in entries:
        if speaker is None:
            dropped.append(Dropped("system message", text.strip()))
        elif text := text.strip():
            paused = before is not None and seconds - before >= _LONG_PAUSE_S
            messages.append(Message(speaker, text, paused))
            before = seconds
    return assemble(name, kind, messages, dropped, "\n")
