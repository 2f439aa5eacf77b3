"""Sentences and entities, written in each form that a reader takes."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from html import escape

from openpyxl import Workbook

from topicloom.benchmark.bench import json_lines
from topicloom.readers.knowledge_base import Entity

Sentences = Sequence[str]
Entities = Sequence[Entity]

_SPEAKERS = ("Ines Varga", "Noor", "Eli", "Tomas Reed")
_PARAGRAPH, _SECTION = 4, 5  # sentences, and paragraphs
_CUE_SECONDS = 4
_COLUMNS = ["id", "name", "aliases", "type", "description"]


def _paragraphs(sentences: Sentences) -> list[str]:
    return [
        " ".join(sentences[at : at + _PARAGRAPH]) for at in range(0, len(sentences), _PARAGRAPH)
    ]


def _page(sentences: Sentences, heading: str, paragraph: str) -> str:
    return "".join(
        heading.format(f"Part {number}") * (number % _SECTION == 0) + paragraph.format(text)
        for number, text in enumerate(_paragraphs(sentences))
    )


def _html(sentences: Sentences) -> str:
    body = _page([*map(escape, sentences)], "<h2>{}</h2>\n", "<p>{}</p>\n")
    return f"<!doctype html>\n<html><body>\n{body}</body></html>\n"


def _said(sentences: Sentences) -> Iterator[tuple[int, str, str]]:
    for number, text in enumerate(sentences):
        yield number, _SPEAKERS[number % len(_SPEAKERS)], text


def _captions(sentences: Sentences, cue: str, point: str) -> str:
    def stamp(number: int) -> str:
        minutes, seconds = divmod(number * _CUE_SECONDS, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{point}000"

    return "".join(
        f"{number + 1}\n{stamp(number)} --> {stamp(number + 1)}\n"
        f"{cue.format(name=name, text=escape(text, quote=False))}\n\n"
        for number, name, text in _said(sentences)
    )


def _whisper(sentences: Sentences) -> str:
    segments = [
        {"id": at, "start": at * _CUE_SECONDS, "end": (at + 1) * _CUE_SECONDS, "text": f" {text}"}
        for at, text in enumerate(sentences)
    ]
    return json.dumps({"text": " ".join(sentences), "segments": segments})


def _chat(message: str) -> Callable[[Sentences], str]:
    return lambda sentences: "".join(
        message.format(
            time=datetime(2025, 3, 4) + timedelta(minutes=number),
            name=name,
            account=10001 + _SPEAKERS.index(name),
            text=text,
        )
        for number, name, text in _said(sentences)
    )


# By label: the name of such a file, and what writes it.
DOCUMENTS: dict[str, tuple[str, Callable[[Sentences], str]]] = {
    "text": ("a.txt", lambda sentences: _page(sentences, "", "{}\n\n")),
    "Markdown": ("a.md", lambda sentences: _page(sentences, "## {}\n\n", "{}\n\n")),
    "HTML": ("a.html", _html),
    "JSON Lines": ("a.jsonl", lambda own: json_lines([{"text": p} for p in _paragraphs(own)])),
    "WebVTT": ("a.vtt", lambda own: "WEBVTT\n\n" + _captions(own, "<v {name}>{text}</v>", ".")),
    "SRT": ("a.srt", lambda sentences: _captions(sentences, "{text}", ",")),
    "Whisper": ("a.json", _whisper),
    "WhatsApp": ("a.txt", _chat("{time:%d/%m/%Y, %H:%M} - {name}: {text}\n")),
    "WeChat": ("a.txt", _chat("{name} {time:%Y/%m/%d %H:%M}\n{text}\n\n")),
    "QQ": ("a.txt", _chat("{time:%Y-%m-%d %H:%M:%S} {name}({account})\n{text}\n\n")),
    "chat": ("a.txt", _chat("{name}: {text}\n")),
}


def _rows(entities: Entities) -> list[list[str]]:
    return [[e.id, e.name, "|".join(e.aliases), e.type, e.description] for e in entities]


def _csv(entities: Entities) -> str:
    csv.writer(stream := io.StringIO()).writerows([_COLUMNS, *_rows(entities)])
    return stream.getvalue()


def _workbook(entities: Entities) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (_COLUMNS, *_rows(entities)):
        sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def entity_lines(entities: Entities) -> str:
    return json_lines([dict(zip(_COLUMNS, row, strict=True)) for row in _rows(entities)])


KNOWLEDGE_BASES: dict[str, tuple[str, Callable[[Entities], str | bytes]]] = {
    "CSV": ("kb.csv", _csv),
    "xlsx": ("kb.xlsx", _workbook),
    "JSON Lines": ("kb.jsonl", entity_lines),
}
