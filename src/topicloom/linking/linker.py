"""Linking names in users' own texts to their own knowledge base."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, overload

import numpy as np

from topicloom.documents import Document
from topicloom.errors import UserError
from topicloom.linking import baselines, learning, metrics, saving
from topicloom.linking.cascade import Cascade, Verdict
from topicloom.linking.index import Index
from topicloom.linking.names import Names
from topicloom.linking.scores import Evaluation
from topicloom.linking.settings import LinkerSettings, MatcherSettings
from topicloom.linking.tokens import tokenize
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span, passage, passages_in
from topicloom.readers.source import not_text
from topicloom.training.settings import Device

log = logging.getLogger(__name__)

MAX_CHARACTERS = 1_000_000  # of one text
_BATCH_MENTIONS = 5000

Text = str | Document | Passage | dict[str, Any]
Labelled = str | Path | Iterable[Passage | dict[str, Any]]
KnowledgeBase = str | Path | Iterable[Entity]


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    score: float


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    text: str
    id: str | None  # None is NIL: no entity of the knowledge base is meant
    score: float  # the probability of that answer
    candidates: list[Candidate]  # best first; what their scores lack of 1 is NIL's
    nil_type: str = ""  # of a NIL, if the model was trained on typed ones


@dataclass(frozen=True, slots=True)
class Comparison:
    model: Evaluation
    random: Evaluation  # a candidate drawn at random


class Linker:
    """Finds names and links them to entities: `Linker.load(kb="kb.csv")(text)`."""

    def __init__(self, cascade: Cascade) -> None:
        self.cascade = cascade
        self.entities: Index = cascade.index  # by id
        meanings = cascade.memory.meanings if cascade.memory else {}
        # A name that the labels taught is looked for too, if it was a name more than once.
        self._learnt = Names({key: [] for key, n in meanings.items() if n.total() - n[None] > 1})

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        kb: KnowledgeBase | None = None,
        device: Device = "auto",
        encoding: str | None = None,
        settings: LinkerSettings | None = None,
    ) -> Linker:
        """With no `model` folder, the linker that needs no labels. Any model takes any `kb`."""
        if kb is None:
            raise UserError('a linker needs a knowledge base, as in Linker.load(kb="kb.csv")')
        if model and settings:
            raise UserError("a trained model keeps its own settings: give one or the other")
        saved = (
            saving.load(Path(model), device)
            if model
            else {"settings": settings or LinkerSettings()}
        )
        topics = saved["settings"].topics
        if isinstance(kb, str | Path):
            return cls(Cascade(Index.open(Path(kb), topics, encoding), device=device, **saved))
        return cls(Cascade(Index.of(kb, topics), device=device, **saved))

    @overload
    def __call__(self, texts: Text) -> list[Mention]: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, texts: Iterable[Text]) -> list[list[Mention]]: ...

    def __call__(self, texts: Text | Iterable[Text]) -> list[Mention] | list[list[Mention]]:
        """The mentions of a text, or a list of them for each of several texts.

        A dict has the form of a JSON input line, so it may bring its own mentions.
        """
        if isinstance(texts, str | Document | Passage | dict) or not isinstance(texts, Iterable):
            return self([texts])[0]
        return [mentions for _, mentions in self.stream(texts)]

    def stream(self, texts: Iterable[Text]) -> Iterator[tuple[Passage, list[Mention]]]:
        """Each text with its mentions, linked a batch at a time."""
        for passages, verdicts in self._decided(texts):
            mentions: list[list[Mention]] = [[] for _ in passages]
            for verdict in verdicts:
                mentions[verdict.question.number].append(_mention(verdict))
            yield from zip(passages, mentions, strict=True)

    def verdicts(self, texts: Iterable[Text]) -> Iterator[Verdict]:
        return (verdict for _, verdicts in self._decided(texts) for verdict in verdicts)

    def _decided(self, texts: Iterable[Text]) -> Iterator[tuple[list[Passage], list[Verdict]]]:
        batch, found, size = [], [], 0
        for number, text in enumerate(texts, 1):
            one = check(text, f"text {number}")
            found.append(one.spans is None)
            batch.append(self._with_mentions(one))
            size += len(batch[-1].spans or ()) + 1 + len(one.text) // 100
            if size >= _BATCH_MENTIONS:
                yield batch, self.cascade.decide(batch, found)
                batch, found, size = [], [], 0
        yield batch, self.cascade.decide(batch, found)

    def _with_mentions(self, one: Passage) -> Passage:
        if one.spans is not None:
            listed = (entity for span in one.spans for entity in span.candidates or ())
            if lost := [entity for entity in listed if entity not in self.entities]:
                log.warning(
                    "%s: the candidate '%s' is no id of the knowledge base", one.id, lost[0]
                )
            return one
        tokens = tokenize(one.text)
        found = self.entities.names.find(tokens.words, self._learnt)
        spans = (Span(tokens.starts[first], tokens.ends[last - 1]) for first, last, _ in found)
        return replace(one, spans=tuple(spans))

    @classmethod
    def train(
        cls,
        data: Labelled,
        dev: Labelled | None = None,
        *,
        kb: KnowledgeBase | None = None,
        cross_encoder: bool | MatcherSettings = False,
        device: Device = "auto",
        seed: int = 0,
        encoding: str | None = None,
        settings: LinkerSettings | None = None,
    ) -> Linker:
        """Learn from mentions with gold ids. Without `dev`, a fifth of them is tuned on."""
        train = _labelled(data, encoding)
        held_out = [] if dev is None else _labelled(dev, encoding)
        cascade = cls.load(kb=kb, device=device, encoding=encoding, settings=settings).cascade
        held = learning.learn(cascade, train, held_out, seed)
        if cross_encoder and not held:
            log.warning("there are too few labels for a cross-encoder, so none is trained")
        if held:
            if cross_encoder:
                own = cross_encoder if isinstance(cross_encoder, MatcherSettings) else None
                learning.learn_cross_encoder(cascade, train, held_out, own, seed)
            learning.calibrate(cascade, held)
        return cls(cascade)

    def evaluate(self, data: Labelled, encoding: str | None = None) -> Comparison:
        """Score the links of labelled mentions, beside those of choosing at random."""
        passages = _labelled(data, encoding)
        questions = list(self.cascade.ask(passages))
        learning.usable(passages, self.entities)
        answers = [verdict.answer for verdict in self.verdicts(passages)]
        return Comparison(
            metrics.evaluate(questions, answers, self.entities),
            metrics.evaluate(questions, baselines.at_random(questions, 0), self.entities),
        )

    def save(self, folder: str | Path) -> None:
        """Save what was learnt. The knowledge base is no part of it."""
        saving.save(self.cascade, Path(folder))


def check(text: object, place: str) -> Passage:
    """Any kind of text that a linker takes, as a passage within the limit."""
    if isinstance(text, str):
        text = Passage(place, text)
    elif isinstance(text, Document):
        text = Passage(text.id, text.text)
    elif isinstance(text, dict):
        text = passage(text, place, place)
    if not isinstance(text, Passage):
        raise not_text(text)
    if len(text.text) > MAX_CHARACTERS:
        raise UserError(
            f"{text.id}: longer than the limit of {MAX_CHARACTERS:,} characters: split it"
        )
    return text


def _mention(verdict: Verdict) -> Mention:
    question, answer, chances = verdict.question, verdict.answer, verdict.chances
    ranked = np.argsort(-chances[:-1], kind="stable")
    return Mention(
        question.span.start,
        question.span.end,
        question.mention,
        answer.id,
        round(float(chances.max()), 4),
        [Candidate(question.candidates[at], round(float(chances[at]), 4)) for at in ranked],
        answer.nil_type,
    )


def _labelled(data: Labelled, encoding: str | None) -> list[Passage]:
    named = isinstance(data, str | Path)
    texts = passages_in(Path(data), encoding) if isinstance(data, str | Path) else data
    passages = [check(text, f"text {number}") for number, text in enumerate(texts, 1)]
    if not any(span.labelled for one in passages for span in one.spans or ()):
        raise UserError(
            f"{data if named else 'the data'}: no mention has a gold id. Give lines such as "
            '{"text": "Paris fell.", "mentions": [{"start": 0, "end": 5, "id": "Q90"}]}'
        )
    return passages
