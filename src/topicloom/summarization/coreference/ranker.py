"""A mention ranker: each phrase takes its likeliest antecedent, or none."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import lightgbm
import numpy as np

from topicloom.corpora.treebanks import Annotated
from topicloom.errors import UserError
from topicloom.summarization.coreference.entities import Entities, Entity
from topicloom.summarization.coreference.features import pair_batches
from topicloom.summarization.coreference.mentions import Phrase, find_phrases
from topicloom.summarization.coreference.participants import Party, find_parties
from topicloom.summarization.coreference.settings import RankerSettings
from topicloom.summarization.parsing.folders import RANKER
from topicloom.summarization.structures import Sentence

_LEAST_ODDS = 0.7  # of an entity against none; chosen on OntoGUM dev
_LEAST_FOR_PRONOUNS = {"he": 0.1, "she": 0.1, "they": 0.3, "it": 0.5}  # most have an antecedent


def _entities(document: Annotated, phrases: Sequence[Phrase]) -> np.ndarray:
    """Each phrase's gold entity, or -1. A gold mention goes to the phrase most like it."""
    by_turn: dict[int, list[int]] = {}
    for number, phrase in enumerate(phrases):
        by_turn.setdefault(phrase.turn, []).append(number)
    entities, likeness = np.full(len(phrases), -1), np.zeros(len(phrases))
    for entity, mentions in enumerate(document.entities.values()):
        for gold in mentions:
            options = []
            for number in by_turn.get(gold.turn, ()):
                phrase = phrases[number]
                start, end = phrase.words[phrase.first].start, phrase.words[phrase.last].end
                if gold.start <= phrase.word.start < gold.end:
                    shared = min(end, gold.end) - max(start, gold.start)
                    options.append((shared / (max(end, gold.end) - min(start, gold.start)), number))
            share, number = max(options, default=(0.0, 0))
            if options and share > max(likeness[number], 0.3):
                entities[number], likeness[number] = entity, share
    return entities


class _Likelihood:
    """The chance of any right antecedent, in a softmax where "none" scores zero."""

    def __init__(self, groups: np.ndarray) -> None:
        self._groups = groups

    def __call__(self, scores: np.ndarray, data: Any) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores)
        chances = odds / (1 + np.bincount(self._groups, odds))[self._groups]
        right = odds * data.get_label()
        wanted = right / np.maximum(np.bincount(self._groups, right), 1e-30)[self._groups]
        return chances - wanted, np.maximum(chances * (1 - chances), 1e-6)


class Ranker:
    def __init__(self, trees: lightgbm.Booster) -> None:
        self._trees = trees

    @classmethod
    def train(
        cls,
        documents: Sequence[Annotated],
        parses: Sequence[Sequence[Sentence]],
        settings: RankerSettings,
        seed: int,
    ) -> Self:
        features, labels, groups, offset = [], [], [], 0
        for document, sentences in zip(documents, parses, strict=True):
            phrases = find_phrases(document.turns, sentences)
            entities = _entities(document, phrases)
            for pairs in pair_batches(phrases, find_parties(document.turns, sentences, phrases)):
                later, earlier = entities[pairs.anaphors], entities[pairs.antecedents]
                features.append(pairs.features)
                labels.append((later == earlier) & (later >= 0))
                groups.append(pairs.anaphors + offset)
            offset += len(phrases)
        options = {
            "objective": _Likelihood(np.concatenate(groups)),
            "learning_rate": settings.learning_rate,
            "num_leaves": settings.leaves,
            "min_sum_hessian_in_leaf": 2,
            "lambda_l2": 10,
            "feature_fraction": 0.3,
            "max_bin": 31,
            "force_col_wise": True,
            "deterministic": True,
            "num_threads": 1,
            "seed": seed,
            "verbosity": -1,
        }
        data = lightgbm.Dataset(np.concatenate(features), np.concatenate(labels))
        return cls(lightgbm.train(options, data, settings.trees))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._trees.save_model(folder / RANKER)

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            text = file.read_text("utf-8")
            if "\nend of parameters" not in text:  # LightGBM aborts the process on half a file
                raise ValueError("the file is cut short, or is no LightGBM model")
            return cls(lightgbm.Booster(model_str=text))
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise UserError(f"{file}: cannot read the mention ranker: {error}") from error

    def _options(
        self, phrases: Sequence[Phrase], parties: Mapping[Phrase, Party]
    ) -> Iterator[tuple[Phrase, list[tuple[Phrase, float]]]]:
        for pairs in pair_batches(phrases, parties):
            odds = np.exp(self._trees.predict(pairs.features, num_threads=1))
            likely = np.flatnonzero(odds > 0.01)
            options: dict[int, list[tuple[Phrase, float]]] = {}
            for row in likely:
                option = phrases[pairs.antecedents[row]], float(odds[row])
                options.setdefault(pairs.anaphors[row], []).append(option)
            yield from ((phrases[anaphor], found) for anaphor, found in options.items())

    def link(self, phrases: Sequence[Phrase], entities: Entities) -> None:
        """An entity's odds are the sum of its mentions' odds."""
        for phrase, options in self._options(phrases, entities.parties):
            odds: dict[Entity, float] = {}
            for antecedent, share in options:
                entity = entities.of(antecedent)
                odds[entity] = odds.get(entity, 0) + share
            least = _LEAST_FOR_PRONOUNS.get(phrase.pronoun, _LEAST_ODDS)
            for entity in sorted(odds, key=odds.__getitem__, reverse=True):
                if odds[entity] < least or entities.join(entity, entities.of(phrase)):
                    break
