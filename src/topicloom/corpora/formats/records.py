"""JSON records checked against a shape, with errors that name the file and line."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from topicloom.corpora.formats.base import utf8
from topicloom.errors import UserError
from topicloom.readers.jsons import json_records
from topicloom.readers.source import read_text

_LINE_OF_UTF8 = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\{[^\r]*\}\s*)?")


def read_json[T](file: Path, shape: TypeAdapter[T]) -> T:
    return _checked(shape.validate_json, utf8(file.read_bytes(), file), str(file))


def read_json_lines[T](
    file: Path, shape: TypeAdapter[T], encoding: str | None = None
) -> Iterator[tuple[int, T]]:
    """Each record with its line number. Lines of UTF-8 are read one at a time, at any size."""
    with file.open("rb") as lines:
        if encoding or not _LINE_OF_UTF8.fullmatch(lines.readline()):  # such as an array, or UTF-16
            for number, record in json_records(read_text(file, encoding), str(file)):
                yield number, _checked(shape.validate_python, record, f"{file}:{number}")
            return
        lines.seek(0)
        for number, line in enumerate(lines, 1):
            try:
                text = line.decode("utf-8-sig").strip()
            except UnicodeDecodeError as error:
                raise UserError(
                    f"{file}:{number}: this is not UTF-8: save it so, or give --encoding"
                ) from error
            if text:
                yield number, _checked(shape.validate_json, text, f"{file}:{number}")


def _checked[T](validate: Callable[[Any], T], value: Any, where: str) -> T:
    try:
        return validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        problem = first["msg"].replace(" line 1 column", " column")
        raise UserError(": ".join(filter(None, (where, field, problem)))) from error
