"""A user's files and their contents, or the reason why one can't be read."""

import os
import re
import sys
from pathlib import Path

from topicloom.errors import UserError
from topicloom.readers.text import decode

MAX_BYTES = 100 * 2**20
LINE_END = re.compile(r"\r\n?|\n")

_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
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


def files_in(path: str | Path) -> list[str]:
    """`path` itself, or in order of name the files below it, without hidden and lock files."""
    if str(path) == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path raises on odd names)
        return [str(path)]
    found: list[Path] = []
    # A folder that can't be listed is given as a file, so that reading it fails aloud.
    walk = os.walk(path, onerror=lambda error: found.append(Path(error.filename)))
    for folder, folders, files in walk:
        folders[:] = [child for child in folders if not child.startswith(_HIDDEN)]
        found += [Path(folder, file) for file in files if not file.startswith(_HIDDEN)]
    # A pipe or a socket that lies in a folder would be waited on for ever.
    paths = [str(file) for file in sorted(found) if not (file.is_fifo() or file.is_socket())]
    if not paths:
        raise UserError(f"{path}: this folder holds no files")
    return paths


def read_bytes(path: str | Path, limit: int | None = None) -> bytes:
    """The file's bytes; "-" is standard input."""
    limit = limit or MAX_BYTES
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        elif Path(path).stat().st_size > limit:
            data = None
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from error
    if data is None or len(data) > limit:
        raise UserError(f"{path}: larger than the limit of {limit // 2**20:,} MB")
    return data


def read_text(path: str | Path, encoding: str | None = None) -> str:
    return as_text(read_bytes(path), str(path), encoding)


def as_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """The decoded file. Well-known binary formats are refused by name."""
    for start, form in _BY_START.items():
        if data.startswith(start):
            raise unsupported(name, _ZIPPED.get(Path(name).suffix.lower(), form))
    return decode(data, name, encoding)


def not_text(value: object) -> UserError:
    return UserError(f"expected a string or a document from read(path), not {type(value).__name__}")


def unsupported(name: str, form: str) -> UserError:
    return UserError(
        f"{name}: this is {form}, which is not supported. "
        "Save its text as plain text, Markdown, HTML, JSON Lines, WebVTT or SRT"
    )
