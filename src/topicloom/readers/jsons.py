"""JSON Lines and JSON arrays alike, as values with the line on which each starts."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO

from topicloom.errors import UserError

Records = Iterator[tuple[int, dict[str, Any]]]

SUFFIXES = (".json", ".jsonl", ".ndjson")

_DECODER = json.JSONDecoder()
_START = re.compile(
    r'\s*(?:(?:\[\s*)*\{\s*(?:"[^"\n]*"\s*:|\}\s*$)|\[\s*"[^"\n]*"\s*[,\]]\s*(?:"|$))'
)
_VALUE = re.compile(r"[^\s,\[\]\ufeff\x1a]")  # files joined by `cat` or `copy` keep their marks


def is_json(text: str, name: str) -> bool:
    return name.lower().endswith(SUFFIXES) or _START.match(text[:4000]) is not None


def json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    for line, value, _ in _scanned(text, name):
        yield line, value


def json_records(text: str, name: str, first_line: int = 1) -> Records:
    """Objects only, whose strings can all be stored as UTF-8."""
    for line, record, source in _scanned(text, name, first_line):
        if not isinstance(record, dict):
            raise UserError(f"{name}:{line}: expected a JSON object, as in {{...}}")
        try:
            if "\\ud" in source or "\\uD" in source:
                json.dumps(record, ensure_ascii=False).encode()
        except UnicodeError as error:
            raise UserError(f"{name}:{line}: not valid JSON (it holds half an emoji)") from error
        yield line, record


def is_json_lines(file: BinaryIO) -> bool:
    """Whether it is UTF-8 with an object on each line, so that a line can be read on its own."""
    lines = (line.removeprefix(BOM_UTF8).strip() for line in file)
    try:
        return all(line[:2] + line[-1:] == b'{"}' and line.decode() for line in lines if line)
    except UnicodeError:
        return False
    finally:
        file.seek(0)


def line_records(
    file: BinaryIO, name: str, wanted: Callable[[int], bool] = lambda line: True
) -> Records:
    """Of a file that `is_json_lines`."""
    for line, content in enumerate(file, 1):
        if wanted(line):
            yield from json_records(content.decode(), name, line)


def scalar_text(value: Any, what: str, place: str) -> str:
    """A string, a number or null, as trimmed text."""
    if isinstance(value, list | tuple | dict | bool):
        raise UserError(f"{place}: {what} must be text, not {str(value)[:60]}")
    return "" if value is None or value != value else str(value).strip()  # pandas saves NaN


def default_ids(name: str, lines: Sequence[int]) -> list[str]:
    """The file's name, and if it holds several records their line, or on a shared line number."""
    numbers = lines if len(set(lines)) == len(lines) else range(1, len(lines) + 1)
    return [f"{name}:{number}" for number in numbers] if len(lines) != 1 else [name]


def _scanned(text: str, name: str, first_line: int = 1) -> Iterator[tuple[int, Any, str]]:
    newline = "\n" if "\n" in text else "\r"
    line, start, end = first_line, 0, 0
    while found := _VALUE.search(text, end):
        line, start = line + text.count(newline, start, found.start()), found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise UserError(
                f"{name}:{line}: not valid JSON ({error.msg}: "
                f"line {first_line + error.lineno - 1}, column {error.colno})"
            ) from error
        except (ValueError, RecursionError) as error:
            raise UserError(f"{name}:{line}: not valid JSON (too deep or too long)") from error
        yield line, value, text[start:end]
