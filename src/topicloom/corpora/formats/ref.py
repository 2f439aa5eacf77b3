"""Choi's .ref format: a unit on each line, and a line of = between segments."""

import re
from collections.abc import Iterator
from pathlib import Path

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in
from topicloom.documents import Segmented

_SEPARATOR = re.compile(r"={8,}\s*(?:;([^;]*).*)?")  # WikiSection's copy has a label after it


def read_ref(file: Path, inputs: Inputs) -> Segmented:
    builder = Builder(inputs.name(file), first_level=1)
    for line in map(str.strip, re.split(r"[\r\n]", inputs.text(file))):
        if separator := _SEPARATOR.fullmatch(line):
            builder.heading(label=separator[1] or "")
        elif line:
            builder.add([line])
    return builder.document


def _read(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.shuffled_files():
        yield split_named_in(*inputs.name(file).split("/")[:-1]), read_ref(file, inputs)


REF = Format(_read, shuffled=True)
