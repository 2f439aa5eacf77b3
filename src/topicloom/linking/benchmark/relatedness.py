"""The topic vectors of a corpus's candidates, under any number of keywords and topics."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from topicloom.linking.benchmark.runs import Data
from topicloom.linking.keywords import description_words, text_rank
from topicloom.linking.names import shuffled
from topicloom.linking.questions import Question
from topicloom.linking.settings import TopicSettings
from topicloom.linking.topics import TopicModel


class Relatedness:
    def __init__(self, data: Data, questions: Iterable[Question], settings: TopicSettings) -> None:
        self.data, self.settings = data, settings
        self.sample = shuffled(data.entities)[: settings.max_entities]
        self.candidates = list(
            dict.fromkeys(e for question in questions for e in question.candidates)
        )

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        entities, names = self.data.entities, self.data.names
        return {e: description_words(entities[e], names) for e in {*self.sample, *self.candidates}}

    @cached_property
    def _ranked(self) -> dict[str, list[str]]:
        return {entity: list(text_rank(words)) for entity, words in self._words.items()}

    def documents(self, ids: list[str], keywords: int | None) -> list[list[str]]:
        """With no number of `keywords`, all content words: LDA without TextRank."""
        if keywords is None:
            return [[*filter(None, self._words[entity])] for entity in ids]
        return [self._ranked[entity][:keywords] for entity in ids]

    def fit(self, ids: list[str], keywords: int | None, topics: int, seed: int) -> TopicModel:
        return TopicModel.fit(self.documents(ids, keywords), topics, self.settings.passes, seed)

    def vectors(self, model: TopicModel, keywords: int | None) -> dict[str, np.ndarray]:
        vectors = model.vectors(self.documents(self.candidates, keywords))
        return dict(zip(self.candidates, vectors, strict=True))

    def as_set(self, seed: int) -> dict[str, np.ndarray]:
        keywords = self.settings.keywords
        return self.vectors(self.fit(self.sample, keywords, self.settings.topics, seed), keywords)
