"""`action_graph`: who is meant, and who did what, in users' dialogues."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, overload

from topicloom.documents import Dialogue, Turn
from topicloom.errors import UserError
from topicloom.settings import validated
from topicloom.summarization.conversations import (
    Source,
    as_dialogue,
    characters,
    foreign_turns,
    require_english,
    require_size,
)
from topicloom.summarization.coreference.settings import CoreferenceSettings
from topicloom.summarization.isolation import isolated
from topicloom.summarization.openie.settings import OpenIESettings
from topicloom.summarization.parsing.settings import ParsingSettings
from topicloom.summarization.structures import Chain, Mention, Triple

if TYPE_CHECKING:
    from topicloom.summarization.coreference.resolver import Resolver
    from topicloom.summarization.openie.extractor import Extractor
    from topicloom.summarization.parsing.parser import Parser

MOST_CHARACTERS = 5_000_000  # in one dialogue: four days of speech without a pause
_BATCH_CHARACTERS = 200_000
_BATCH_DIALOGUES = 500


@dataclass(frozen=True, slots=True)
class ActionGraph:
    """Turns count from 0. A mention's offsets slice the document's text, not its turn's."""

    id: str
    chains: list[list[Mention]]
    triples: list[Triple]
    names: list[str]  # of the chains
    turns: list[Turn] = field(repr=False)
    skipped: list[int]  # turns that are not in English


@dataclass(frozen=True)
class Stages:
    """The parser, the resolver and the extractor. Their models load once, on first use."""

    parsing: ParsingSettings = field(default_factory=ParsingSettings)
    coreference: CoreferenceSettings = field(default_factory=CoreferenceSettings)
    openie: OpenIESettings = field(default_factory=OpenIESettings)

    @classmethod
    def chosen(cls, parser: str, coreference: str, corenlp: str | None) -> Stages:
        server = {} if corenlp is None else {"backend": "corenlp", "corenlp_url": corenlp}
        return cls(
            validated(ParsingSettings, {"models": str(parser)}, "parser"),
            validated(CoreferenceSettings, {"method": coreference}, "coreference"),
            validated(OpenIESettings, server),
        )

    def run(
        self, dialogues: Sequence[Sequence[Turn]], resolve: bool = True
    ) -> list[tuple[list[Chain], list[Triple]]]:
        """Chains and triples for a batch. Here a mention's offsets slice its turn's text."""
        parser, resolver, extractor = _loaded(self)
        found = []
        for turns, sentences in zip(dialogues, parser.parse(dialogues), strict=True):
            chains = resolver.resolve(turns, sentences) if resolve else []
            found.append((chains, extractor.extract(turns, sentences, chains)))
        return found

    def attempt(self, sources: Iterable[Source]) -> Iterator[ActionGraph | UserError]:
        """For each dialogue in turn, its graph or the reason why it has none."""
        for batch in _batches(sources):
            usable = [each for each in batch if isinstance(each, Dialogue)]
            if usable:
                _loaded(self)  # a model that can't load is no one dialogue's failure
            graphs = iter(isolated(self._graphs, usable))
            for each in batch:
                if isinstance(each, UserError):
                    yield each
                elif isinstance(graph := next(graphs), ActionGraph):
                    yield graph
                else:
                    reason = graph if isinstance(graph, UserError) else repr(graph)
                    yield UserError(f"{each.id}: no graph: {reason}")

    def _graphs(self, dialogues: Sequence[Dialogue]) -> list[ActionGraph]:
        skipped = [set(foreign_turns(dialogue)) for dialogue in dialogues]
        english = [
            [replace(turn, text="") if n in own else turn for n, turn in enumerate(dialogue.turns)]
            for dialogue, own in zip(dialogues, skipped, strict=True)
        ]
        return [
            ActionGraph(
                dialogue.id,
                [[_in_document(each, dialogue) for each in chain.mentions] for chain in chains],
                triples,
                [chain.name for chain in chains],
                dialogue.turns,
                sorted(own),
            )
            for dialogue, own, (chains, triples) in zip(
                dialogues, skipped, self.run(english), strict=True
            )
        ]


@overload
def action_graph(  # type: ignore[overload-overlap]  # a string is an iterable of strings too
    dialogues: Source, *, parser: str = ..., coreference: str = ..., corenlp: str | None = ...
) -> ActionGraph: ...


@overload
def action_graph(
    dialogues: Iterable[Source],
    *,
    parser: str = ...,
    coreference: str = ...,
    corenlp: str | None = ...,
) -> list[ActionGraph]: ...


def action_graph(
    dialogues: Source | Iterable[Source],
    *,
    parser: str = "compact",
    coreference: str = "ranker",
    corenlp: str | None = None,
) -> ActionGraph | list[ActionGraph]:
    """The chains and triples of an English dialogue, or of each of several.

    `parser` is "compact", Stanza's "official" models or a folder. `coreference` is "ranker" or
    "stanza". `corenlp` is the address of a CoreNLP server, to use in place of the rules.
    If any dialogue fails, the others are still tried, and one error names all the failures.
    """
    stages = Stages.chosen(parser, coreference, corenlp)
    is_one = isinstance(dialogues, Source | bytes | dict) or not isinstance(dialogues, Iterable)
    results = list(stages.attempt([dialogues] if is_one else dialogues))  # type: ignore[list-item, arg-type]
    graphs = [each for each in results if isinstance(each, ActionGraph)]
    if len(graphs) < len(results):
        raise UserError(
            "\n".join(
                str(each) if is_one else f"item {number}: {each}"
                for number, each in enumerate(results)
                if isinstance(each, UserError)
            )
        )
    return graphs[0] if is_one else graphs


@cache
def _loaded(stages: Stages) -> tuple[Parser, Resolver, Extractor]:
    from topicloom.summarization.coreference.resolver import Resolver
    from topicloom.summarization.openie.extractor import Extractor
    from topicloom.summarization.parsing.parser import Parser

    return Parser(stages.parsing), Resolver(stages.coreference), Extractor(stages.openie)


def _batches(sources: Iterable[Source]) -> Iterator[list[Dialogue | UserError]]:
    batch: list[Dialogue | UserError] = []
    size = 0
    for source in sources:
        try:
            batch.append(dialogue := _checked(source))
            size += characters(dialogue)
        except UserError as error:
            batch.append(error)
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DIALOGUES:
            yield batch
            batch, size = [], 0
    yield batch


def _checked(source: Source) -> Dialogue:
    require_size(source, MOST_CHARACTERS)
    dialogue = as_dialogue(source)
    require_english(dialogue, "the parser behind the action graph")
    return dialogue


def _in_document(mention: Mention, dialogue: Dialogue) -> Mention:
    shift = dialogue.turns[mention.turn].start
    return replace(mention, start=mention.start + shift, end=mention.end + shift)
