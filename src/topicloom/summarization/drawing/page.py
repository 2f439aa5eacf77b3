"""One HTML page that needs no script or network: the dialogue, with its graph beside it.

A long dialogue is drawn a few turns at a time, since one graph of a whole meeting is a tangle.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topicloom.documents import Turn
from topicloom.pages import render_page
from topicloom.summarization.actions import ActionGraph
from topicloom.summarization.drawing import layout
from topicloom.summarization.structures import Mention, Triple

_PART_TRIPLES = 14
_PART_CHARACTERS = 1200
_HUES = (212, 28, 135, 325, 52, 268, 178, 0, 88, 240)


class Entity(NamedTuple):
    """A speaker, or a chain. Hues come round again, so chains are numbered too."""

    name: str
    hue: int
    number: int | None  # None for a speaker


class Mark(NamedTuple):
    entity: Entity
    inside: list[str | Mark]


class Line(NamedTuple):
    number: int
    speaker: Entity | None
    pieces: list[str | Mark]
    skipped: bool


class Part(NamedTuple):
    lines: list[Line]
    entities: list[Entity]  # the numbered ones that it mentions
    drawing: layout.Layout


class Sheet:
    """One dialogue, as the template reads it."""

    def __init__(self, graph: ActionGraph) -> None:
        self.graph = graph
        names = dict.fromkeys(turn.speaker for turn in graph.turns if turn.speaker)
        self.speakers = {name: Entity(name, _hue(n), None) for n, name in enumerate(names)}
        self._skipped = set(graph.skipped)
        self._mentions: dict[int, list[tuple[Mention, Entity]]] = defaultdict(list)
        number = 0
        for name, mentions in zip(graph.names, graph.chains, strict=True):
            number += name not in names
            entity = self.speakers.get(name) or Entity(name, _hue(len(names) + number - 1), number)
            for mention in mentions:
                self._mentions[mention.turn].append((mention, entity))
        self._triples: dict[int, list[Triple]] = defaultdict(list)
        self.deeds: dict[str, list[Triple]] = {name: [] for name in names}
        for triple in graph.triples:
            self._triples[triple.turn].append(triple)
            self.deeds.get(triple.subject, []).append(triple)

    def parts(self) -> Iterator[Part]:
        first, triples, characters = 0, 0, 0
        for number, turn in enumerate(self.graph.turns):
            triples += len(self._triples[number])
            characters += len(turn.text) + 30
            is_last = number + 1 == len(self.graph.turns)
            if triples >= _PART_TRIPLES or characters >= _PART_CHARACTERS or is_last:
                yield self._part(range(first, number + 1))
                first, triples, characters = number + 1, 0, 0

    def _part(self, numbers: range) -> Part:
        lines = [
            Line(
                n,
                self.speakers.get(turn.speaker),
                _marked(turn, self._mentions[n]),
                n in self._skipped,
            )
            for n in numbers
            for turn in [self.graph.turns[n]]
        ]
        entities = dict.fromkeys(entity for n in numbers for _, entity in self._mentions[n])
        triples = [triple for n in numbers for triple in self._triples[n]]
        return Part(lines, [each for each in entities if each.number], layout.lay_out(triples))

    def entity(self, name: str, part: Part) -> Entity | None:
        named = (each for each in part.entities if each.name.casefold() == name.casefold())
        return self.speakers.get(name) or next(named, None)


def write_html(graphs: Iterable[ActionGraph]) -> Iterator[str]:
    return render_page(__package__, sheets=map(Sheet, graphs), layout=layout)


def _hue(number: int) -> int:
    return _HUES[number % len(_HUES)]


def _marked(turn: Turn, mentions: list[tuple[Mention, Entity]]) -> list[str | Mark]:
    """Mentions nest, as "my" does in "my sister". One that crosses another's edge isn't marked."""
    pieces: list[str | Mark] = []
    opened = [(len(turn.text) + 1, pieces)]  # where each ends, and what it holds so far
    position = 0

    def advance(to: int) -> None:
        nonlocal position
        while opened[-1][0] <= to:
            end, inside = opened.pop()
            inside.append(turn.text[position:end])
            position = end
        opened[-1][1].append(turn.text[position:to])
        position = to

    for mention, entity in sorted(mentions, key=lambda pair: (pair[0].start, -pair[0].end)):
        advance(mention.start - turn.start)
        if (end := mention.end - turn.start) <= opened[-1][0]:
            opened[-1][1].append(mark := Mark(entity, []))
            opened.append((end, mark.inside))
    advance(len(turn.text))
    return pieces
