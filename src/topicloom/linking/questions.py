"""Mentions with their candidates: what every model is asked, and what it answers."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from topicloom.linking.names import Names
from topicloom.readers.mentions import Passage, Span


@dataclass(frozen=True, slots=True)
class Question:
    number: int  # of the passage
    passage: Passage
    span: Span
    candidates: list[str]

    @property
    def mention(self) -> str:
        return self.passage.text[self.span.start : self.span.end]


@dataclass(frozen=True, slots=True)
class Answer:
    id: str | None  # None is NIL
    nil_type: str = ""


def ask(
    passages: Iterable[Passage], names: Names, entities: Container[str], first: int = 0
) -> Iterator[Question]:
    """A question for each given mention, with its own candidates or else those of its name."""
    return (
        Question(
            number,
            passage,
            span,
            names.candidates(passage.text[span.start : span.end])
            if span.candidates is None
            else [entity for entity in span.candidates if entity in entities],
        )
        for number, passage in enumerate(passages, first)
        for span in passage.spans or ()
    )


def by_text(questions: Sequence[Question]) -> Iterator[list[int]]:
    """The positions of each text's questions."""
    for _, positions in groupby(range(len(questions)), lambda at: questions[at].number):
        yield list(positions)


def batches(questions: Iterable[Question], rows: int) -> Iterator[list[Question]]:
    """Whole texts, until their candidates and NILs number `rows`."""
    batch: list[Question] = []
    size = 0
    for question in questions:
        if size >= rows and question.number != batch[-1].number:
            yield batch
            batch, size = [], 0
        batch.append(question)
        size += len(question.candidates) + 1
    if batch:
        yield batch
