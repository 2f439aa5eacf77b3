"""The paper's method (section 3.3): match scores and topic relatedness, fused in a graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from topicloom.linking.graph import link_scores, max_weights
from topicloom.linking.questions import Answer, Question, by_text
from topicloom.linking.settings import GraphSettings

Vectors = Mapping[str, np.ndarray]  # each entity's topic vector, of unit length or zero


@dataclass(frozen=True)
class Graph:
    """One text's mentions that have candidates, and the nodes of each."""

    positions: list[int]  # among the questions
    entities: list[list[str]]
    matches: list[np.ndarray]
    vectors: list[np.ndarray]


def graphs(
    questions: Sequence[Question], matches: Sequence[np.ndarray], vectors: Vectors, top: int | None
) -> Iterator[Graph]:
    for text in by_text(questions):
        positions = [at for at in text if questions[at].candidates]
        tops = {at: np.argsort(-matches[at], kind="stable")[:top] for at in positions}
        entities = [[questions[at].candidates[node] for node in tops[at]] for at in positions]
        topics = [np.array([vectors[entity] for entity in nodes]) for nodes in entities]
        if positions:
            yield Graph(positions, entities, [matches[at][tops[at]] for at in positions], topics)


def link(
    questions: Sequence[Question],
    matches: Sequence[np.ndarray],
    vectors: Vectors,
    settings: GraphSettings,
) -> list[Answer]:
    return _answers(len(questions), graphs(questions, matches, vectors, settings.top), settings)


def match_alone(
    questions: Sequence[Question], matches: Sequence[np.ndarray], settings: GraphSettings
) -> list[Answer]:
    """The Match ablation: every relatedness is 1."""
    alike = {entity: np.ones(1) for question in questions for entity in question.candidates}
    return link(questions, matches, alike, settings)


def topic_alone(
    questions: Sequence[Question], vectors: Vectors, settings: GraphSettings
) -> list[Answer]:
    """The Topic ablation: every match score is 1, so every candidate is a node."""
    ones = [np.ones(len(question.candidates)) for question in questions]
    return _answers(len(questions), graphs(questions, ones, vectors, None), settings)


def best_scored(
    questions: Sequence[Question], scores: Sequence[np.ndarray], nil_below: float
) -> list[Answer]:
    """Each mention on its own, with no graph."""
    return [_best(q.candidates, own, nil_below) for q, own in zip(questions, scores, strict=True)]


def _answers(count: int, found: Iterator[Graph], settings: GraphSettings) -> list[Answer]:
    answers = [Answer(None)] * count
    for graph in found:
        scores = link_scores(
            graph.matches, max_weights(graph.matches, graph.vectors), settings.alpha
        )
        for at, entities, own in zip(graph.positions, graph.entities, scores, strict=True):
            answers[at] = _best(entities, own, settings.nil_below)
    return answers


def _best(entities: list[str], scores: np.ndarray, nil_below: float) -> Answer:
    return Answer(entities[scores.argmax()] if entities and scores.max() >= nil_below else None)
