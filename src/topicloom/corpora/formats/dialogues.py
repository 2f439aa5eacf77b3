"""Dialogues and meetings. A unit is a turn, without its speaker's name."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from pydantic import BaseModel, TypeAdapter

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in
from topicloom.corpora.formats.records import read_json, read_json_lines
from topicloom.documents import Segmented
from topicloom.errors import UserError


class _Dialogue(BaseModel):
    dial_id: int
    utterances: list[str]
    segments: list[int]


class _Turn(BaseModel):
    content: str


class _Topic(BaseModel):
    topic: str
    relevant_text_span: list[tuple[int, int]]


class _Meeting(BaseModel):
    meeting_transcripts: list[_Turn]
    topic_list: list[_Topic]


class _Session(BaseModel):
    id: str
    dialogue: str


def _conversation(id: str, turns: Iterable[str], titles: Mapping[int, str]) -> Segmented:
    """`titles` has an entry for each turn that opens a segment."""
    builder = Builder(id, first_level=1)
    for position, turn in enumerate(map(str.strip, turns)):
        if position in titles:
            builder.heading(title=titles[position])
        if turn:
            builder.add([turn], paragraph=True)
    return builder.document


def _read_dialseg711(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        for each in read_json(file, TypeAdapter(list[_Dialogue])):
            if sum(each.segments) != len(each.utterances):
                raise UserError(f"{file}: the segments of dialogue {each.dial_id} don't cover it")
            starts = dict.fromkeys(accumulate(each.segments), "")
            yield None, _conversation(str(each.dial_id), each.utterances, starts)


def _read_qmsum(inputs: Inputs) -> Iterator[Row]:
    shape = TypeAdapter(_Meeting)
    for file in inputs.shuffled_files():
        meeting = read_json(file, shape)
        # Spans overlap and leave gaps, so a segment runs from one span's start to the next.
        titles = {a: each.topic for each in meeting.topic_list for a, _ in each.relevant_text_span}
        if titles:
            titles[0] = titles.pop(min(titles))
        turns = (turn.content for turn in meeting.meeting_transcripts)
        yield split_named_in(file.parent.name), _conversation(file.stem, turns, titles)


def _read_superdialseg(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.files():
        split = split_named_in(file.stem)
        for number, session in read_json_lines(file, TypeAdapter(_Session)):
            lines = session.dialogue.split("[NEWLINE]")
            starts = {position: "" for position, line in enumerate(lines) if line == "[BOUNDARY]"}
            turns = (line.partition(":")[2] for line in lines)
            document = _conversation(session.id, turns, starts)
            # The copy has no training file, so nine tenths of the validation file serve as one.
            yield "train" if split == "dev" and number % 10 else split, document


DIALSEG711 = Format(_read_dialseg711)
QMSUM = Format(_read_qmsum, shuffled=True)
SUPERDIALSEG = Format(_read_superdialseg)
