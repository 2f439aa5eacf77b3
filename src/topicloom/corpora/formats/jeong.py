"""Jeong and Titov 2010: texts SET.0, SET.1, ..., with the line spans of topics in SET.label."""

import re
from collections.abc import Iterator
from pathlib import Path

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row
from topicloom.errors import UserError

# 46 files hold stray bytes of another encoding. How they are read is fixed, as scores rest on it.
_WINDOWS = {"174.1", "198.1", "279.1", "294.1", "303.0", "303.1", "353.1"}


def _text(file: Path) -> str:
    try:
        return file.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        return file.read_bytes().decode("cp1252" if file.name in _WINDOWS else "gb18030", "replace")


def _read(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.shuffled_files():
        if not (number := file.suffix[1:]).isdigit():
            continue
        labels = file.with_suffix(".label")
        if not labels.is_file():
            raise UserError(f"{file}: its spans should be in {labels.name}, which is missing")
        spans = re.findall(rf"\s{number}::(\d+)-(\d+)".encode(), labels.read_bytes())
        # Lines that no span covers are about something else: they form segments too.
        starts = {edge for first, last in spans for edge in (int(first), int(last) + 1)}
        builder = Builder(inputs.name(file), first_level=1)
        for position, line in enumerate(_text(file).split("\n")):
            if position in starts:
                builder.heading()
            if line.strip():
                builder.add([line.strip()])
        yield None, builder.document


JEONG = Format(_read, shuffled=True)
