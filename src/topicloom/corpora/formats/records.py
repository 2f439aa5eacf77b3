"""JSON records checked against a shape, with errors that name the file and line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from topicloom.corpora.formats.base import utf8
from topicloom.errors import UserError

T = TypeVar("T")


def read_json(file: Path, shape: TypeAdapter[T]) -> T:
    return _parse(utf8(file.read_bytes(), file), shape, str(file))


def read_json_lines(file: Path, shape: TypeAdapter[T]) -> Iterator[tuple[int, T]]:
    """Each record with its line number, one at a time."""
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                text = line.decode("utf-8-sig").strip()
            except UnicodeDecodeError as error:
                raise UserError(f"{file}:{number}: JSON Lines must be saved as UTF-8") from error
            if text:
                yield number, _parse(text, shape, f"{file}:{number}")


def _parse(text: str, shape: TypeAdapter[T], where: str) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        problem = first["msg"].replace(" line 1 column", " column")
        raise UserError(": ".join(filter(None, (where, field, problem)))) from error
