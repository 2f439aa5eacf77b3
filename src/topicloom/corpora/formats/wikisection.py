"""WikiSection (Arnold 2019): JSON articles whose sections have offsets, headings and labels."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in
from topicloom.corpora.formats.records import read_json
from topicloom.readers.sentences import sentence_spans


class _Annotation(BaseModel):
    begin: int
    length: int
    heading: str = Field(alias="sectionHeading")
    label: str = Field(alias="sectionLabel")


class _Article(BaseModel):
    id: str
    text: str
    annotations: list[_Annotation]


_ARTICLES: TypeAdapter[list[_Article]] = TypeAdapter(
    Annotated[list[_Article], BeforeValidator(lambda it: [it] if isinstance(it, dict) else it)]
)


def _read(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        if file.suffix != ".json":
            continue
        for article in read_json(file, _ARTICLES):
            builder = Builder(article.id)
            for each in sorted(article.annotations, key=lambda each: each.begin):
                builder.heading(title=each.heading, label=each.label)
                for line in article.text[each.begin : each.begin + each.length].split("\n"):
                    spans = sentence_spans(line, inputs.language)
                    builder.add([line[start:end] for start, end in spans], paragraph=True)
            yield split_named_in(file.stem), builder.document


WIKISECTION = Format(_read)
