"""Places a few triples in three columns: subjects, relations and objects. Units are pixels."""

import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from topicloom.summarization.structures import Triple

LINE = 16
WIDTH = 620
_PADDING, _GAP = 4, 6
_CHARACTER = 7.0  # generous, for a 13-pixel sans-serif face
_SUBJECTS, _RELATIONS, _OBJECTS = (1, 140), (181, 230), (451, 168)  # left edge and width


@dataclass(slots=True)
class Box:
    text: str
    lines: list[str]
    x: int
    width: int
    middle: float = 0
    turn: int | None = None  # of a relation

    @property
    def height(self) -> int:
        return len(self.lines) * LINE + 2 * _PADDING


@dataclass(slots=True)
class Layout:
    boxes: list[Box]
    edges: list[tuple[Box, Box]]
    height: float


def lay_out(triples: Sequence[Triple]) -> Layout:
    """A row for each triple. Equal subjects are one box, and so are equal objects."""
    by_subject: dict[str, list[Triple]] = {}
    for triple in triples:
        by_subject.setdefault(triple.subject.casefold(), []).append(triple)
    layout = Layout([], [], 0)
    objects: dict[str, Box] = {}
    for own in by_subject.values():
        subject, top = _box(own[0].subject, *_SUBJECTS), layout.height
        for triple in own:
            relation = _box(triple.relation, *_RELATIONS, reserved=22)
            relation.turn, row = triple.turn, [relation]
            layout.edges.append((subject, relation))
            if key := triple.object.casefold():
                if key not in objects:
                    objects[key] = _box(triple.object, *_OBJECTS)
                    row.append(objects[key])
                layout.edges.append((relation, objects[key]))
            height = max(box.height for box in row) + _GAP
            for box in row:
                box.middle = layout.height + height / 2
            layout.boxes += row
            layout.height += height
        layout.height = max(layout.height, top + subject.height + _GAP)
        subject.middle = (top + layout.height) / 2
        layout.boxes.append(subject)
        layout.height += _GAP
    return layout


def _box(text: str, x: int, width: int, reserved: int = 0) -> Box:
    # Capitals and Chinese characters are wider; there is no font here to measure with.
    ems = [
        1.9 if unicodedata.east_asian_width(letter) in "WF" else 1.35 if letter.isupper() else 1
        for letter in text
    ]
    fitting = (width - reserved - 2 * _PADDING) / _CHARACTER * len(ems) / sum(ems)
    return Box(text, textwrap.wrap(text, int(fitting)), x, width)
