from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicloom.linking import graph, topic_graph
from topicloom.linking.graph import link_scores, max_weights
from topicloom.linking.questions import Question
from topicloom.linking.settings import GraphSettings
from topicloom.readers.mentions import Passage, Span


def random_graph(sizes, seed):
    rng = np.random.default_rng(seed)
    vectors = [rng.dirichlet([0.2] * 6, size) for size in sizes]
    described = [
        v / np.linalg.norm(v, axis=1, keepdims=True) * (rng.random((len(v), 1)) > 0.1)
        for v in vectors
    ]
    return [rng.random(size) for size in sizes], described


def brute_force(weights, vectors):
    best = [np.zeros(len(own)) for own in weights]
    for choice in product(
        *(enumerate(zip(*own, strict=True)) for own in zip(weights, vectors, strict=True))
    ):
        nodes = [node for _, node in choice]
        total = sum(weight for weight, _ in nodes) + sum(
            a[1] @ b[1] for a, b in combinations(nodes, 2)
        )
        for own, (at, _) in zip(best, choice, strict=True):
            own[at] = max(own[at], total)
    return np.concatenate(best)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=6), st.integers(0, 2**32))
def test_the_search_equals_brute_force(sizes, seed):
    nodes = random_graph(sizes, seed)
    assert np.concatenate(max_weights(*nodes)) == pytest.approx(brute_force(*nodes))


def test_twelve_ambiguous_mentions_are_exact_among_any_number_of_others():
    weights, vectors = random_graph([3] * 12 + [1] * 20, 0)
    choices = np.indices([3] * 12, np.int8).reshape(12, -1)
    choices = [*choices, *[np.zeros(1, int)] * 20]
    totals = sum(own[choice] for own, choice in zip(weights, choices, strict=True))
    for a, b in combinations(range(32), 2):
        totals += (vectors[a] @ vectors[b].T)[choices[a], choices[b]]
    expected = [[totals[choice == at].max() for at in range(3)] for choice in choices[:12]]
    assert np.array(max_weights(weights, vectors)[:12]) == pytest.approx(np.array(expected))


def test_the_approximation_is_a_close_lower_bound():
    same = []
    for seed in range(20):
        nodes = random_graph([3] * 10, seed)
        exact, rough = np.array(max_weights(*nodes)), np.array(max_weights(*nodes, limit=1))
        assert (rough <= exact + 1e-9).all() and (rough > 0.85 * exact).all()
        same += list(rough.argmax(1) == exact.argmax(1))
    assert np.mean(same) > 0.9


def test_work_grows_linearly_with_the_mentions(monkeypatch):
    cells, totals = [], graph._totals
    monkeypatch.setattr(graph, "_totals", lambda *a: cells.append((t := totals(*a)).size) or t)
    assert np.isfinite(max_weights(*random_graph([3] * 200, 0))).all()
    assert sum(cells) < 200 * 7000


def test_equation_3_by_hand():
    matches = [np.array([0.6, 0.5]), np.array([0.9])]
    vectors = [np.array([[1.0, 0], [0, 1]]), np.array([[0, 1.0]])]
    scores = link_scores(matches, max_weights(matches, vectors), 0.2)
    assert scores[0] == pytest.approx([0.8 * 0.6 + 0.2 * 1.5 / 3, 0.8 * 0.5 + 0.2 * 2.4 / 3])


def test_the_method_and_its_ablations():
    passage, span = Passage("", "x"), Span(0, 1)
    asked = [["fruit", "firm", "film", "phone"], [], ["jobs"], ["weak"]]
    questions = [Question(0, passage, span, candidates) for candidates in asked]
    matches = [np.array(own) for own in ([0.62, 0.6, 0.5, 0.4], [], [0.9], [0.2])]
    topics = {
        "fruit": [1, 0],
        "firm": [0.6, 0.8],
        "film": [1, 0],
        "phone": [0, 1],
        "jobs": [0, 1],
        "weak": [0, 0],
    }
    vectors, settings = {name: np.array(own) for name, own in topics.items()}, GraphSettings()

    def ids(answers):
        return [answer.id for answer in answers]

    assert ids(topic_graph.link(questions, matches, vectors, settings)) == [
        "firm",
        None,
        "jobs",
        None,
    ]
    assert ids(topic_graph.match_alone(questions, matches, settings)) == [
        "fruit",
        None,
        "jobs",
        None,
    ]
    assert ids(topic_graph.topic_alone(questions, vectors, settings)) == [
        "phone",
        None,
        "jobs",
        "weak",
    ]
