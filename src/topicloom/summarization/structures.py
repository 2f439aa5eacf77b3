"""What the stages find in a dialogue. Offsets count code points of one turn's text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from topicloom.documents import Link


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    upos: str
    xpos: str
    feats: str  # as in CoNLL-U; empty for none
    head: int  # its position in the sentence, from 0; -1 for the root
    deprel: str


@dataclass(frozen=True, slots=True)
class Sentence:
    turn: int
    words: list[Word]


@dataclass(frozen=True, slots=True)
class Mention:
    turn: int
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Chain:
    """Mentions of one thing, in order, and what to call it: a speaker's name, or a mention."""

    name: str
    mentions: list[Mention]


@dataclass(frozen=True, slots=True)
class Triple:
    turn: int
    subject: str
    relation: str
    object: str  # empty for a verb that has none

    @property
    def phrases(self) -> list[str]:
        return [*filter(None, (self.subject, self.relation, self.object))]


def action_nodes(triples: Iterable[Triple]) -> dict[str, str]:
    """One spelling of each phrase, under its case-folded form."""
    return {phrase.casefold(): phrase for triple in triples for phrase in triple.phrases}


@dataclass(frozen=True, slots=True)
class Structure:
    """What a summariser's graphs are made from."""

    triples: list[Triple] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    topics: list[int] = field(default_factory=list)  # the turns that open a topic segment
