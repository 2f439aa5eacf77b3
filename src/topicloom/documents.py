"""The data types that the tracks pass around."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Section:
    """A run of units about one topic, from unit `start` to the next section's start."""

    start: int
    level: int = 1  # 0 is the lead, 1 a top-level section, 2 a sub-section
    title: str = ""
    label: str = ""  # a topic class, where the corpus has them


@dataclass(frozen=True, slots=True)
class Segmented:
    """A document cut into units (sentences, paragraphs, turns or words), with its sections.

    Headings are labels: they stand in `sections` and never among the units. Sections are in
    order, the first starts at 0, and none is empty. A text yet to be segmented has no sections.
    """

    id: str
    units: list[str]
    sections: list[Section] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)  # units that open a paragraph or a turn
    linked: list[int] = field(default_factory=list)  # units that hold a hyperlink
    bold: list[int] = field(default_factory=list)  # units that hold bold text

    @property
    def starts(self) -> list[int]:
        return [section.start for section in self.sections]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return list(pairwise([*self.starts, len(self.units)]))

    def window(self, first: int, last: int) -> Segmented:
        """Units `first` to `last` (excluded) as a document of their own."""

        def shifted(positions: list[int]) -> list[int]:
            return [position - first for position in positions if first <= position < last]

        sections = [
            replace(section, start=max(start - first, 0))
            for section, (start, end) in zip(self.sections, self.spans, strict=True)
            if start < last and end > first
        ]
        return Segmented(
            self.id,
            self.units[first:last],
            sections,
            shifted(self.paragraphs),
            shifted(self.linked),
            shifted(self.bold),
        )
