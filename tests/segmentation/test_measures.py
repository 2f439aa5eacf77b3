import tracemalloc
from typing import get_args

import numpy as np
import pytest
from scipy.stats import bootstrap

from topicloom.segmentation import measures, scores
from topicloom.segmentation.scores import Boundaries, Example, Measure, Topics, Windows

EXAMPLE = Example(units=1, gold=[0], predicted=[0])
SMALL = scores.TestScores(
    windows=Windows(probes=[10, 30, 0], pk=[5, 6, 0], windowdiff=[6, 6, 0]),
    word_windows=Windows(probes=[100, 100, 0], pk=[10, 20, 0], windowdiff=[10, 20, 0]),
    boundaries=Boundaries(gold=[2, 6, 0], predicted=[1, 3, 0], hits=[1, 2, 0]),
    topics=Topics(segments=[3, 1, 0], hits=[1, 0, 0], average_precision=[2, 0.5, 0]),
    example=EXAMPLE,
)


def with_errors(errors, probes):
    errors, probes, zeros = list(errors), list(probes), [0] * len(probes)
    return scores.TestScores(
        windows=Windows(probes=probes, pk=errors, windowdiff=errors),
        boundaries=Boundaries(gold=zeros, predicted=zeros, hits=zeros),
        example=EXAMPLE,
    )


def random_errors(documents):
    generator = np.random.default_rng(0)
    probes = generator.integers(5, 200, size=documents)
    return generator.binomial(probes, generator.beta(2, 5, size=documents)), probes


@pytest.mark.parametrize(
    ("name", "convention", "expected"),
    [
        ("pk", "koshorek", 27.5),
        ("pk", "sector", (50 + 20 + 0) / 3),
        ("pk", "nltk", (50 + 20 + 0) / 3),
        ("windowdiff", "koshorek", 30),
        ("windowdiff", "sector", (60 + 20 + 0) / 3),
        ("word_pk", "koshorek", 15),
        ("precision", "koshorek", 75),
        ("recall", "koshorek", 37.5),
        ("f1", "koshorek", 50),
        ("unit_f1", "koshorek", 100 * 2 * 6 / (11 + 7)),
        ("topic_f1", "koshorek", 25),
        ("topic_map", "koshorek", 62.5),
    ],
)
def test_worked_example(name, convention, expected):
    assert measures.available(name, SMALL)
    assert measures.measure(name, SMALL, convention) == pytest.approx(expected)
    value, low, high = measures.estimate(name, [SMALL], convention)
    assert value == pytest.approx(expected)
    assert 0 <= low < value < high <= 100


@pytest.mark.parametrize("documents", [200, 3000])
def test_interval_is_scipys(documents):
    errors, probes = random_errors(documents)
    expected = bootstrap(
        (errors, probes),
        lambda errors, probes, axis: 100 * errors.sum(axis) / probes.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        random_state=0,
    ).confidence_interval
    found = measures.estimate("pk", [with_errors(errors, probes)], "koshorek")
    assert found[1:] == pytest.approx(expected, abs=0.08 * (expected.high - expected.low))


def test_runs_are_averaged_over_the_same_resamples():
    errors, probes = random_errors(50)
    run, opposite = with_errors(errors, probes), with_errors(probes - errors, probes)
    assert measures.estimate("pk", [run, opposite], "koshorek") == pytest.approx((50, 50, 50))


def test_intervals_are_seeded():
    runs = [with_errors(*random_errors(50))]
    first, again, other = (measures.estimate("pk", runs, "sector", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_large_corpus_needs_little_memory():
    runs = [with_errors(*random_errors(73_000))]
    tracemalloc.start()
    measures.estimate("pk", runs, "koshorek", seed=5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize("name", get_args(Measure))
@pytest.mark.parametrize("documents", [0, 1, 3])
def test_nothing_to_count(name, documents):
    empty = with_errors([0] * documents, [0] * documents)
    if name in ("word_pk", "topic_f1", "topic_map"):
        assert not measures.available(name, empty)
        with pytest.raises(ValueError, match=name):
            measures.measure(name, empty, "sector")
    else:
        expected = 100 if name == "unit_f1" and documents else 0
        assert measures.estimate(name, [empty], "sector") == (expected,) * 3
