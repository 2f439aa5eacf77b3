"""The data types that the tracks pass around."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")
OTHER = "other"  # the label of rare headings: most sections, and no topic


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


BlockKind = Literal["prose", "sentence", "heading", "code", "table", "label"]


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of a user's text. A "sentence" came already split; a "label" is text that only
    introduces the next block, such as a speaker's name."""

    start: int
    end: int
    kind: BlockKind = "prose"
    level: int = 0  # of a heading, from 1


@dataclass(frozen=True, slots=True)
class Turn:
    """A run of text from one speaker. `start` is where `text` stands in the document's text."""

    speaker: str
    text: str
    start: int = 0


@dataclass(frozen=True, slots=True)
class Link:
    """Turn `dependent` stands in a discourse relation to turn `head`."""

    head: int
    dependent: int
    relation: str


@dataclass(frozen=True, slots=True)
class Dialogue:
    """A conversation, with whatever its corpus labels: summaries, or discourse links."""

    id: str
    turns: list[Turn]
    summaries: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(turn.speaker for turn in self.turns))


@dataclass(frozen=True, slots=True)
class Cue:
    """A stretch of a transcript's text, and the seconds between which it was spoken."""

    start: int
    end: int
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Dropped:
    """Something in a file that is no part of its text."""

    reason: str
    text: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A user's document. Every offset counts code points of `text`, with the end excluded."""

    id: str
    text: str
    kind: str = "text"
    blocks: list[Block] = field(default_factory=list)  # in order; none for unstructured text
    turns: list[Turn] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    pauses: list[int] = field(default_factory=list)  # offsets of text that follows a long silence
    dropped: list[Dropped] = field(default_factory=list)

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(turn.speaker for turn in self.turns))


@dataclass(frozen=True, slots=True)
class Segment:
    """A part of a document about one topic."""

    start: int
    end: int
    text: str
    keywords: list[str]
    score: float  # the probability of the boundary that opens it; 1 for the first
    start_s: float | None = None  # timed input only
    end_s: float | None = None
