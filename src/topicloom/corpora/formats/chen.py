"""Cities and Elements (Chen 2009): paragraphs, each under `DOCUMENT,PARAGRAPH,HEADING`."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row
from topicloom.errors import UserError
from topicloom.readers.text import decode

_LEAD = "TOP-LEVEL SEGMENT"
_LINE = re.compile(r"(\d+),\d+,([^\x01]*)\x01(.*)", re.S)


def _lines(file: Path) -> list[str]:
    if not file.is_file():
        raise UserError(f"{file}: no such file")
    return decode(file.read_bytes(), str(file)).removesuffix("\n").split("\n")


def _paragraphs(lines: Iterable[str], file: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in enumerate(lines, 1):
        if match := _LINE.fullmatch(line):
            yield match[1], match[2].strip(), match[3].strip()
        elif line.strip():
            raise UserError(f"{file}:{number}: expected DOCUMENT,PARAGRAPH,HEADING")


def _articles(lines: Iterable[str], file: Path) -> Iterator[Row]:
    for id, article in groupby(_paragraphs(lines, file), key=lambda row: row[0]):
        builder = Builder(f"{file.stem}:{id}")
        for heading, section in groupby(article, key=lambda row: row[1]):
            if heading != _LEAD:
                builder.heading(title=heading)
            for _, _, paragraph in section:
                builder.add([paragraph] if paragraph else [], paragraph=True)
        yield None, builder.document


def _read_cities(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        yield from _articles(_lines(file), file)


def _read_elements(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        titles = file.with_suffix(".segmenttitles")
        keys, paragraphs = _lines(titles), _lines(file)
        if len(keys) != len(paragraphs):
            raise UserError(f"{titles}: {len(keys)} lines for the {len(paragraphs)} of {file.name}")
        yield from _articles(map("\x01".join, zip(keys, paragraphs, strict=True)), titles)


CITIES = Format(_read_cities)
ELEMENTS = Format(_read_elements)
