"""The contents of a user's file, or the reason why it can't be read."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topicloom.errors import UserError
from topicloom.readers.text import decode

MAX_BYTES = 100 * 2**20
LINE_END = re.compile(r"\r\n?|\n")

_BY_START = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"PK\x03\x04": "a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF89a": "a GIF image",
}
_ZIPPED = {
    ".docx": "a Word document (docx)",
    ".xlsx": "an Excel workbook (xlsx)",
    ".pptx": "a PowerPoint presentation (pptx)",
    ".odt": "an OpenDocument text (odt)",
    ".epub": "an EPUB book",
}


def read_bytes(path: str | Path) -> bytes:
    """The file's bytes; "-" is standard input."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from error
    if len(data) > MAX_BYTES:
        raise UserError(f"{path}: larger than the limit of {MAX_BYTES // 2**20} MB. Split the file")
    return data


def read_text(path: str | Path, encoding: str | None = None) -> str:
    return as_text(read_bytes(path), str(path), encoding)


def as_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """The decoded file. Well-known binary formats are refused by name."""
    for start, form in _BY_START.items():
        if data.startswith(start):
            raise unsupported(name, _ZIPPED.get(Path(name).suffix.lower(), form))
    return decode(data, name, encoding)


def unsupported(name: str, form: str) -> UserError:
    return UserError(
        f"{name}: this is {form}, which is not supported. "
        "Save its text as plain text, Markdown, HTML, JSON Lines, WebVTT or SRT"
    )


def json_lines(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank."""
    for number, line in enumerate(LINE_END.split(text), 1):
        if line := line.strip().removeprefix("\ufeff"):  # files joined by `cat` keep their marks
            yield number, json_value(line, name, number)


def json_value(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise UserError(
            f"{name}:{line}: not valid JSON ({error.msg}: column {error.colno})"
        ) from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name}:{first_line}: JSON that is too deep or too long") from error
