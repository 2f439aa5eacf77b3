"""Running the stages that a summariser's graphs need, on users' dialogues."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from topicloom.documents import Turn
from topicloom.summarization.structures import Structure, Triple
from topicloom.summarization.transcripts import topic_starts

if TYPE_CHECKING:
    from topicloom.summarization.model import Model


def analyse(dialogues: Sequence[Sequence[Turn]], model: Model) -> list[Structure]:
    graphs = model.settings.graphs
    found: dict[str, Sequence[Any]] = {}
    if "action" in graphs.kinds:
        found["triples"] = _triples(dialogues, graphs.coreference)
    if model.discourse:
        found["links"] = model.discourse.parse(dialogues)
    if "topics" in graphs.kinds:
        found["topics"] = topic_starts(dialogues, model.settings.topics)
    return [
        Structure(**{name: own[n] for name, own in found.items()}) for n in range(len(dialogues))
    ]


def _triples(dialogues: Sequence[Sequence[Turn]], coreference: bool) -> list[list[Triple]]:
    parser, resolver, extractor = _stages()
    return [
        extractor.extract(turns, own, resolver.resolve(turns, own) if coreference else [])
        for turns, own in zip(dialogues, parser.parse(dialogues), strict=True)
    ]


@cache
def _stages() -> tuple[Any, Any, Any]:
    from topicloom.summarization.coreference.resolver import Resolver
    from topicloom.summarization.openie.extractor import Extractor
    from topicloom.summarization.parsing.parser import Parser

    return Parser(), Resolver(), Extractor()
