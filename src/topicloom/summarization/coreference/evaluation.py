"""Scores a resolver on OntoGUM."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import numpy as np

from topicloom.bootstrap import bootstrap
from topicloom.corpora.treebanks import Annotated
from topicloom.documents import Turn
from topicloom.summarization.coreference.entities import Entities
from topicloom.summarization.coreference.mentions import find_phrases
from topicloom.summarization.coreference.metrics import MEASURES, coreference_counts, f1_scores
from topicloom.summarization.coreference.participants import find_parties
from topicloom.summarization.coreference.resolver import Resolver
from topicloom.summarization.scores import StageRow
from topicloom.summarization.structures import Chain, Mention, Sentence

Resolve = Callable[[Sequence[Turn], Sequence[Sentence]], list[Chain]]


def _same_text(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Chain]:
    mentions = defaultdict(list)
    for phrase in find_phrases(turns, sentences):
        mention = phrase.mention(turns)
        mentions[mention.text.lower()].append(mention)
    return [Chain(*named) for named in mentions.items()]


def _rules_alone(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[Chain]:
    phrases = find_phrases(turns, sentences)
    return Entities(turns, phrases, find_parties(turns, sentences, phrases)).chains()


def _without_singletons(clusters: Iterable[list[Mention]]) -> list[list[Mention]]:
    return [cluster for cluster in clusters if len(cluster) > 1]


def coreference_row(
    system: str,
    kind: Literal["ours", "baseline"],
    resolve: Resolve,
    parsed: Iterable[tuple[Annotated, Sequence[Sentence]]],
) -> StageRow:
    counts = np.stack(
        [
            coreference_counts(
                _without_singletons(document.entities.values()),
                _without_singletons(chain.mentions for chain in resolve(document.turns, sentences)),
            )
            for document, sentences in parsed
        ],
        axis=-1,
    )
    conll = bootstrap(counts, lambda sums: f1_scores(sums).mean(axis=0))
    measures = dict(zip(MEASURES, f1_scores(counts.sum(axis=-1)), strict=True))
    return StageRow(
        system=system, kind=kind, measures=measures | {"CoNLL F1": conll.value}, interval=conll[1:]
    )


def coreference_rows(
    resolver: Resolver, name: str, parsed: Sequence[tuple[Annotated, Sequence[Sentence]]]
) -> list[StageRow]:
    return [
        coreference_row("phrases with the same text", "baseline", _same_text, parsed),
        coreference_row("speaker rules alone", "ours", _rules_alone, parsed),
        coreference_row(f"speaker rules and {name}", "ours", resolver.resolve, parsed),
    ]
