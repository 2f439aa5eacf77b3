"""Users' own corpora: `{"id", "segments": [[sentence]]}` on each line, with optional "labels"."""

from collections.abc import Iterator

from pydantic import BaseModel, TypeAdapter

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in
from topicloom.corpora.formats.records import read_json_lines
from topicloom.errors import UserError


class _Line(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    segments: list[list[str]]
    labels: list[str] | None = None


_LINE = TypeAdapter(_Line)


def _read(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        name = inputs.name(file)
        split = split_named_in(*name.split("/")[:-1], file.stem)
        for number, line in read_json_lines(file, _LINE, inputs.encoding):
            labels = [""] * len(line.segments) if line.labels is None else line.labels
            if len(labels) != len(line.segments):
                counts = f"{len(labels)} labels for {len(line.segments)} segments"
                raise UserError(f"{file}:{number}: {counts}")
            builder = Builder(line.id or f"{name}:{number}")
            for label, sentences in zip(labels, line.segments, strict=True):
                builder.heading(label=label)
                builder.add([sentence for sentence in sentences if sentence.strip()])
            if not builder.document.units:
                raise UserError(f"{file}:{number}: segments: no sentence in any segment")
            yield split, builder.document


JSONL = Format(_read)
