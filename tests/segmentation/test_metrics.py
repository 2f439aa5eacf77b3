from itertools import accumulate

import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import segmentation as nltk
from sklearn.metrics import label_ranking_average_precision_score

from topicloom.documents import Section, Segmented
from topicloom.segmentation import measures, metrics
from topicloom.segmentation.predictions import Prediction

CONVENTIONS = ["koshorek", "sector", "nltk"]


def document(units, starts):
    return Segmented("d", ["word"] * units, [Section(start) for start in starts])


def masses(units, starts):
    return np.diff([*starts, units]).tolist()


def gaps(units, starts):
    return "".join("1" if unit in starts else "0" for unit in range(1, units))


@st.composite
def cases(draw):
    units = draw(st.integers(1, 40))
    starts = st.sets(st.integers(0, units - 1)).map(lambda found: sorted({0, *found}))
    return units, draw(starts), draw(starts)


corpora = st.lists(cases(), min_size=1, max_size=5)


def rows(corpus, convention):
    gold = [document(units, starts) for units, starts, _ in corpus]
    windows = metrics.score(gold, [predicted for *_, predicted in corpus], convention)
    return zip(corpus, windows.probes, windows.pk, windows.windowdiff, strict=True)


def assert_like_segeval(corpus, convention, window):
    for (units, gold, predicted), probes, pk, windowdiff in rows(corpus, convention):
        pair = masses(units, predicted), masses(units, gold)
        assert (pk, probes) == segeval.pk(*pair, window_size=window, return_parts=True)
        if probes:
            expected = segeval.window_diff(*pair, window_size=window, return_parts=True)
            assert (windowdiff, probes) == expected


@given(corpora)
def test_koshorek_counts_are_segevals(corpus):
    assert_like_segeval(corpus, "koshorek", None)


@given(corpora)
def test_sector_uses_one_window_for_the_corpus(corpus):
    lengths = [mass for units, gold, _ in corpus for mass in masses(units, gold)]
    window = max(int(np.mean(lengths) / 2 + 0.5), 2)
    assert_like_segeval(corpus, "sector", window)


@given(corpora)
def test_nltk_counts_are_nltks(corpus):
    for (units, gold, predicted), probes, pk, windowdiff in rows(corpus, "nltk"):
        if units > 1:
            pair = gaps(units, gold), gaps(units, predicted)
            window = round((units - 1) / (2 * max(len(gold) - 1, 1)))
            assert pk / probes == pytest.approx(nltk.pk(*pair, None if window else 1))
            assert windowdiff / probes == pytest.approx(nltk.windowdiff(*pair, window or 1))


@given(cases(), st.randoms(use_true_random=False), st.sampled_from(CONVENTIONS))
def test_word_level_is_unit_level_on_words(case, random, convention):
    units, gold, predicted = case
    sizes = [random.randint(1, 6) for _ in range(units)]
    places = [0, *accumulate(sizes)]
    text = Segmented("d", ["a, " * size + "." for size in sizes], document(units, gold).sections)
    words = document(places[-1], [places[start] for start in gold])
    assert metrics.score([text], [predicted], convention, by_word=True) == metrics.score(
        [words], [[places[start] for start in predicted]], convention
    )


@given(corpora)
def test_boundaries_are_set_intersections(corpus):
    found = metrics.boundaries(
        [document(units, gold) for units, gold, _ in corpus], [case[2] for case in corpus]
    )
    assert found.gold == [len(gold) - 1 for _, gold, _ in corpus]
    assert found.predicted == [len(predicted) - 1 for *_, predicted in corpus]
    assert found.hits == [len(set(gold) & set(predicted)) - 1 for _, gold, predicted in corpus]


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("gold", [[], [document(1, [0])], [document(0, []), document(1, [0])]])
def test_nothing_to_score(gold, convention):
    predicted = [found.starts for found in gold]
    for by_word in False, True:
        windows = metrics.score(gold, predicted, convention, by_word=by_word)
        assert windows.probes == [0] * len(gold)
        assert measures.pk(windows, convention) == 0
    assert measures.f1(metrics.boundaries(gold, predicted)) == 0


@pytest.mark.parametrize("starts", [[0, 5], [-1, 0]])
def test_a_start_outside_its_document_is_refused(starts):
    with pytest.raises(ValueError, match="outside"):
        metrics.score([document(5, [0]), document(5, [0])], [starts, [0]], "koshorek")


def test_a_gold_segment_takes_the_topics_of_its_largest_overlap():
    sections = [Section(0, label="a"), Section(3, label="c"), Section(5), Section(6, label="z")]
    scores = np.array([[0, 1, 0]] + [[0.9, 0.1, 0]] * 2 + [[0, 0, 0.6]] * 2 + [[0, 0, 1]] * 2)
    prediction = Prediction(np.ones(7), [0, 1, 5], scores)
    found = metrics.topics([Segmented("d", ["x"] * 7, sections)], [prediction], ["a", "b", "c"])
    assert (found.segments, found.hits, found.average_precision) == ([2], [1], [1 + 1 / 2])


def test_average_precision_is_scikit_learns():
    generator = np.random.default_rng(0)
    scores, labels, classes = generator.random((50, 6)), generator.integers(6, size=50), "abcdef"
    sections = [Section(unit, label=classes[label]) for unit, label in enumerate(labels)]
    prediction = Prediction(np.ones(50), list(range(50)), scores)
    found = metrics.topics([Segmented("d", ["x"] * 50, sections)], [prediction], list(classes))
    expected = label_ranking_average_precision_score(np.eye(6)[labels], scores)
    assert found.average_precision[0] / 50 == pytest.approx(expected)
    assert found.hits == [(scores.argmax(axis=1) == labels).sum()]


@pytest.mark.parametrize("units", [510, 512, 1000])
def test_a_window_may_hold_hundreds_of_boundaries(units):
    found = metrics.score([document(units, [0])], [[*range(units)]], "koshorek")
    assert found.pk == found.windowdiff == found.probes == [units // 2]
