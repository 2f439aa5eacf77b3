"""Jeong and Titov 2010: texts SET.0, SET.1, ..., with the line spans of topics in SET.label."""

import re
from collections.abc import Iterator

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row
from topicloom.errors import UserError
from topicloom.readers.text import decode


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
        for position, line in enumerate(decode(file.read_bytes(), str(file)).split("\n")):
            if position in starts:
                builder.heading()
            if line.strip():
                builder.add([line.strip()])
        yield None, builder.document


JEONG = Format(_read, shuffled=True)
