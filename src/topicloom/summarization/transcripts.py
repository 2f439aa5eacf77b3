"""A dialogue as lines of text, and where the segmentation track finds its topics."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from topicloom.documents import Block, Document, Link, Turn
from topicloom.readers.text import encodable
from topicloom.summarization.settings import TopicSettings
from topicloom.summarization.structures import Structure

_LONGEST_NAME = 60  # characters; more would leave a small window no room for what was said


class Part(NamedTuple):
    turns: list[Turn]
    structure: Structure


def line(turn: Turn) -> str:
    return encodable(_label(turn) + turn.text)


def topic_starts(dialogues: Sequence[Sequence[Turn]], settings: TopicSettings) -> list[list[int]]:
    """For each dialogue, the turns that open a topic segment."""
    found = []
    for turns in dialogues:
        document, offsets = _document(turns, whole_turns=True)
        said = sum(bool(turn.text.strip()) for turn in turns)
        count = max(round(said / settings.turns_per_segment), 1)
        segments = _segmenter(settings.model)(document, segments=count) if count > 1 else []
        found.append(sorted({0, *(bisect_right(offsets, each.start) - 1 for each in segments)}))
    return found


def parts(
    turns: Sequence[Turn], structure: Structure, length: Callable[[list[Turn]], int], window: int
) -> list[Part]:
    """The dialogue in parts of at most `window` tokens, cut where the topic changes."""
    total = length([*turns])
    if total <= window:
        return [Part([*turns], structure)]
    document, offsets = _document(turns, whole_turns=False)

    def pieces(start: int, end: int) -> dict[int, Turn]:
        found = {}
        for number in range(bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1)):
            turn = turns[number]
            at = offsets[number] + len(_label(turn))
            if text := turn.text[max(start - at, 0) : max(end - at, 0)].strip():
                found[number] = replace(turn, text=text)
        return found

    def fits(start: int, end: int) -> bool:
        return end - start < 2 or length([*pieces(start, end).values()]) <= window

    def fitting(text: Document | str, start: int, limit: int) -> Iterator[tuple[int, int]]:
        for segment in _segmenter("fast")(text, max_chars=max(limit, 1)):
            span = start + segment.start, start + segment.end
            # Where tokens lie thicker than on average, such as in a run of emoji, cut again.
            yield from [span] if fits(*span) else fitting(segment.text, span[0], limit * 2 // 3)

    spans: list[tuple[int, int]] = []
    for start, end in fitting(document, 0, len(document.text) * window // total):
        if spans and fits(spans[-1][0], end):
            start = spans.pop()[0]
        spans.append((start, end))
    return _with_structure([own for span in spans if (own := pieces(*span))], structure)


def _with_structure(parts: list[dict[int, Turn]], structure: Structure) -> list[Part]:
    found = [Part([*part.values()], Structure()) for part in parts]
    places: dict[int, dict[int, int]] = {}  # a turn's number in each part that has some of it
    for number, part in enumerate(parts):
        for position, turn in enumerate(part):
            places.setdefault(turn, {})[number] = position
    for triple in structure.triples:
        for number, position in places.get(triple.turn, {}).items():
            found[number].structure.triples.append(replace(triple, turn=position))
    for link in structure.links:
        for number, position in places.get(link.dependent, {}).items():
            if (head := places.get(link.head, {}).get(number)) is not None:
                found[number].structure.links.append(Link(head, position, link.relation))
    for turn in structure.topics:
        for number, position in places.get(turn, {}).items():
            found[number].structure.topics.append(position)
    return found


def _label(turn: Turn) -> str:
    return f"{turn.speaker[:_LONGEST_NAME]}: " if turn.speaker else ""


def _document(turns: Sequence[Turn], whole_turns: bool) -> tuple[Document, list[int]]:
    """With the offset of each turn's line."""
    lines = [line(turn) for turn in turns]
    offsets = [*accumulate((len(own) + 1 for own in lines[:-1]), initial=0)]
    blocks = []
    for turn, own, start in zip(turns, lines, offsets, strict=False):
        said = start + len(_label(turn))
        if turn.text.strip():
            blocks += [Block(start, said, "label")] * (said > start)
            blocks.append(Block(said, start + len(own), "sentence" if whole_turns else "prose"))
    return Document("dialogue", "\n".join(lines), "chat", blocks), offsets


@cache
def _segmenter(model: str) -> Any:
    from topicloom import Segmenter

    return Segmenter.load(model)
