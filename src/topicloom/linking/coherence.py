"""How each candidate fits the likely meanings of the text's other mentions."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from topicloom.linking.contexts import Context
from topicloom.linking.evidence import Columns, Rows
from topicloom.linking.graph import max_weights
from topicloom.linking.index import Index, Profile
from topicloom.linking.questions import Question, by_text

_TOP = 3  # candidates of a mention in the topic graph
_REACH = 10  # mentions on either side
_EXACT_CHOICES = 3**8  # the graph is one piece of evidence here, and worth less time
_PAIRS_AT_ONCE = 10_000


def coherence(
    questions: Sequence[Question], around: Sequence[Context], chances: np.ndarray, index: Index
) -> Columns:
    """`chances` are the probabilities of the rows so far."""
    rows = Rows.of(questions)
    profiles = index.profiles(entity for question in questions for entity in question.candidates)
    senses = [[profiles[entity] for entity in question.candidates] for question in questions]
    odds = [own[:-1] for own in rows.split(chances)]
    graph, mutual = np.zeros((2, len(chances)), np.float32)
    pairs: list[tuple[int, int]] = []  # a candidate's row, and a mention near its own
    for text in by_text(questions):
        mentions = [at for at in text if senses[at]]
        if len(mentions) > 1 and any(len(senses[at]) > 1 for at in mentions):
            losses = _graph([senses[at] for at in mentions], [odds[at] for at in mentions])
            for at, loss in zip(mentions, losses, strict=True):
                graph[rows.starts[at] : rows.starts[at] + len(loss)] = loss
        for place, at in enumerate(mentions):
            key, near = around[at].key, mentions[max(place - _REACH, 0) : place + _REACH + 1]
            others = [other for other in near if around[other].key != key]
            for row, profile in enumerate(senses[at], rows.starts[at]):
                pairs += [(row, other) for other in others]
                mutual[row] = sum(
                    chance
                    for other in others
                    if around[other].key in profile.named
                    for sense, chance in zip(senses[other], odds[other], strict=True)
                    if key in sense.named
                )
    return {"graph": graph, "mutual": mutual} | _kinship(questions, chances, pairs, index)


def repeated(questions: Sequence[Question], around: Sequence[Context], columns: Columns) -> Columns:
    """A name mostly keeps its sense through a text, so its local cues are averaged over it."""
    places: dict[tuple[int, str, str | None], int] = {}
    groups = [
        places.setdefault((question.number, context.key, entity), len(places))
        for question, context in zip(questions, around, strict=True)
        for entity in (*question.candidates, None)
    ]
    phrases = columns["left_phrase"] + columns["right_phrase"] + columns["close_neighbours"]
    cues = {"type": columns["type_lift"], "entity": columns["entity_lift"], "phrases": phrases}
    return {
        f"repeated_{name}": (np.bincount(groups, cue) / np.bincount(groups))[groups]
        for name, cue in cues.items()
    }


def _graph(senses: list[list[Profile]], odds: list[np.ndarray]) -> list[np.ndarray]:
    """What each candidate gives up per edge of the paper's graph: 0 for the best related."""
    tops = [np.argsort(-own, kind="stable")[:_TOP] for own in odds]
    weights = [own[top] for own, top in zip(odds, tops, strict=True)]
    vectors = [
        np.array([own[at].topics for at in top]) for own, top in zip(senses, tops, strict=True)
    ]
    totals = max_weights(weights, vectors, _EXACT_CHOICES)
    losses = []
    for own, top, weight, total in zip(odds, tops, weights, totals, strict=True):
        edges = (total - weight - (total - weight).max()) / (len(odds) - 1)
        losses.append(np.full(len(own), edges.min()))
        losses[-1][top] = edges
    return losses


def _kinship(
    questions: Sequence[Question], chances: np.ndarray, pairs: list[tuple[int, int]], index: Index
) -> Columns:
    """The expected cosine between a candidate's description and a neighbouring mention's."""
    mean, most = np.zeros((2, len(chances)), np.float32)
    if pairs:
        rows = Rows.of(questions)
        bags = index.bags([entity for question in questions for entity in question.candidates])
        ends = np.cumsum([0, *(rows.sizes - 1)])
        expected = csr_array((chances[~rows.nil], np.arange(ends[-1]), ends)) @ bags
        bags.sum_duplicates()
        expected.sum_duplicates()
        bag_of = np.cumsum(~rows.nil) - 1
        own, other = np.array(pairs).T
        for first in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = slice(first, first + _PAIRS_AT_ONCE)
            cosines = bags[bag_of[own[part]]].multiply(expected[other[part]]).sum(1)
            np.add.at(mean, own[part], cosines)
            np.maximum.at(most, own[part], cosines)
        mean /= np.maximum(np.bincount(own, minlength=len(mean)), 1)
    return {"kinship": mean, "closest_kin": most}
