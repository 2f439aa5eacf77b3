from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, permutations, product

import networkx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln, logsumexp
from scipy.stats import dirichlet_multinomial

from topicloom.corpora.prepare import prepare
from topicloom.corpora.settings import CorpusSettings
from topicloom.corpora.store import Corpus
from topicloom.documents import Section, Segmented
from topicloom.encoders.vocabulary import RESERVED, Vocabulary
from topicloom.errors import UserError
from topicloom.segmentation import measures, metrics
from topicloom.segmentation.baselines import bayesseg, c99, chen, graphseg, splitting, texttiling
from topicloom.segmentation.baselines import settings as options
from topicloom.segmentation.baselines.base import WINDOW
from topicloom.segmentation.baselines.terms import Terms
from topicloom.segmentation.baselines.trivial import NoBoundaries, RandomBoundaries

BASELINES = {
    "random": (RandomBoundaries, options.BaselineSettings),
    "none": (NoBoundaries, options.BaselineSettings),
    "texttiling": (texttiling.TextTiling, options.TextTilingSettings),
    "c99": (c99.C99, options.C99Settings),
    "bayesseg": (bayesseg.BayesSeg, options.BayesSegSettings),
    "graphseg": (graphseg.GraphSeg, options.GraphSegSettings),
    "chen": (chen.OrderedTopics, options.OrderedTopicsSettings),
}
READING = [name for name in BASELINES if name not in ("random", "none")]
TOPICS, TOPIC_WORDS = 10, 15


def word(topic, number):
    return f"t{topic}w{number}"


def topic_vectors():
    generator = np.random.default_rng(0)
    words = [word(*pair) for pair in product(range(TOPICS), range(TOPIC_WORDS))]
    vectors = generator.normal(size=(TOPICS, 32)).repeat(TOPIC_WORDS, axis=0)
    vectors += generator.normal(size=vectors.shape)
    return Vocabulary(
        RESERVED + words,
        np.r_[0, 0, generator.integers(1, 100, len(words))],
        np.r_[np.zeros((2, 32)), vectors].astype(np.float16),
    )


VOCABULARY = topic_vectors()


def build(name, seed=0, **settings):
    baseline, settings_class = BASELINES[name]
    return baseline(settings_class(**settings), seed, VOCABULARY)


def planted(seed, segments=TOPICS):
    """Each segment has a vocabulary of its own, among stop words."""
    generator = np.random.default_rng(seed)
    units, sections = [], []
    for segment in range(segments):
        sections.append(Section(len(units)))
        for numbers in generator.integers(TOPIC_WORDS, size=(generator.integers(6, 13), 8)):
            units.append(" of the ".join(word(segment % TOPICS, number) for number in numbers))
    return Segmented(str(seed), units, sections)


def starts_of(baseline, documents):
    return [prediction.starts for prediction in baseline.predict(documents)]


def pk(documents, starts):
    return measures.pk(metrics.score(documents, starts, "koshorek"), "koshorek")


def f1(documents, starts):
    return measures.f1(metrics.boundaries(documents, starts))


def random_terms(generator, units, terms=6):
    sizes = generator.integers(0, 5, size=units)
    return Terms.of(
        [" ".join(word(0, n) for n in generator.integers(terms, size=s)) for s in sizes]
    )


@pytest.mark.parametrize("name", READING)
def test_finds_planted_topics_without_seeing_sections(name):
    documents = [planted(seed) for seed in range(6)]
    labelled = build(name).predict(documents)
    bare = build(name).predict([replace(document, sections=[]) for document in documents])
    for first, second in zip(labelled, bare, strict=True):
        assert first.starts == second.starts
        assert np.array_equal(first.scores, second.scores)
    assert pk(documents, [prediction.starts for prediction in bare]) < 20


@pytest.mark.parametrize("name", READING)
def test_the_best_scores_are_the_planted_boundaries(name):
    documents = [planted(seed) for seed in range(6)]
    best = [
        sorted(np.argsort(-prediction.scores)[:TOPICS].tolist())
        for prediction in build(name).predict(documents)
    ]
    assert pk(documents, best) < 12


@pytest.mark.parametrize("name", BASELINES)
def test_a_given_count_is_met_and_tells_nothing_else(name):
    units = planted(0).units
    for count in 1, 2, 7, len(units):
        early, late = (
            Segmented("d", units, [Section(0), *map(Section, range(first, first + count - 1))])
            for first in (1, len(units) - count + 1)
        )
        [starts] = starts_of(build(name, count_given=True), [early])
        assert len(starts) == count
        assert [starts] == starts_of(build(name, count_given=True), [late])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count_given", [False, True])
@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize(
    "units",
    [
        [],
        ["Alone."],
        ["Cats purr.", "Taxes rose."],
        ["", " ", "...", "!"],
        ["the", "of the", "and"],
        ["", "Cats purr.", "", "", "Taxes rose.", ""],
        ["One sentence about cats, repeated."] * 30,
        ["猫喜欢吃鱼。", "猫在睡觉。", "股票市场下跌了。", "Die Börse fällt.", "😀"],
        [" ".join(f"w{n}" for n in range(3000))] * 3,
    ],
)
def test_odd_documents_get_a_full_ranking(name, count_given, units):
    baseline = build(name, count_given=count_given)
    assert baseline.predict([]) == []
    [prediction] = baseline.predict([Segmented("d", units)])
    scores = prediction.scores
    assert len(set(scores)) == len(units)
    assert ((scores > 0) & (scores <= 1)).all()
    assert prediction.starts == np.flatnonzero(scores > 0.5).tolist()
    assert scores[:1].tolist() == [1] * len(units[:1])


@pytest.mark.parametrize("name", ["texttiling", "c99", "bayesseg", "graphseg"])
def test_windows_of_a_long_document_join_up(name):
    document = planted(0, segments=230)
    assert len(document.units) > 2 * WINDOW
    [starts] = starts_of(build(name, count_given=True), [document])
    assert len(starts) == 230
    assert pk([document], [starts]) < 12
    assert pk([document], starts_of(build(name), [document])) < 25


@pytest.mark.parametrize("name", ["random", "chen"])
def test_sampling_is_seeded(name):
    documents = [Segmented("d", ["cats purr"] * 100)]
    first, again, other = (starts_of(build(name, seed), documents) for seed in (1, 1, 2))
    assert first == again != other


def test_random_cuts_at_the_gold_rate():
    documents = [Segmented("d", ["x"] * 1000, [*map(Section, range(0, 1000, 4))])] * 20
    counts = [len(starts) for starts in starts_of(build("random"), documents)]
    assert np.mean(counts) == pytest.approx(250, abs=10)


def test_no_boundaries_halves_only_when_asked():
    document = Segmented("d", ["x"] * 100, [*map(Section, range(4))])
    assert starts_of(build("none"), [document]) == [[0]]
    assert starts_of(build("none", count_given=True), [document]) == [[0, 25, 50, 75]]


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        (["The cats were hunting.", "", "A cat hunts!"], ["cat", "hunt", "cat", "hunt"]),
        (["Die Häuser und das Haus"], ["haus", "haus"]),
        (["我们的城市和河流。"], ["城市", "河流"]),
    ],
)
def test_terms_are_stemmed_content_words(units, expected):
    terms = Terms.of(units)
    assert [terms.names[term] for term in terms.ids] == expected


@pytest.mark.parametrize("seed", range(30))
def test_dynamic_programmes_match_brute_force(seed):
    generator = np.random.default_rng(seed)
    units, penalty = generator.integers(1, 9), generator.random()
    table = generator.normal(size=(units + 1, units + 1))

    def worth(cuts):
        return sum(table[span] - penalty for span in pairwise([0, *cuts, units]))

    best = [max(combinations(range(1, units), cuts), key=worth) for cuts in range(units)]
    assert [tuple(splitting.best_cuts_into(table, n + 1)) for n in range(units)] == best
    assert tuple(splitting.best_cuts(table, penalty)) == max(best, key=worth)


@pytest.mark.parametrize("block", [1, 3, 50])
def test_texttiling_similarity_matches_counting(block):
    generator = np.random.default_rng(block)
    words = generator.choice(["the", "cat", "dog", "fish", "bird"], size=103).tolist()
    places = np.arange(5, 103, 5)
    expected = []
    for place in places:
        sides = words[max(place - 5 * block, 0) : place], words[place : place + 5 * block]
        before, after = ([side.count(w) for w in ("cat", "dog", "fish", "bird")] for side in sides)
        expected.append(np.dot(before, after) / np.linalg.norm(before) / np.linalg.norm(after))
    assert texttiling.block_similarity(Terms.of(words), places, block) == pytest.approx(expected)


def test_c99_ranks_and_splits_match_their_definitions():
    similarity = np.random.default_rng(0).random((12, 12))
    similarity = (similarity + similarity.T - 0.7).clip(0)
    ranks = c99.local_ranks(similarity, 2)
    for row, column in np.ndindex(12, 12):
        mask = similarity[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
        assert ranks[row, column] == (mask < similarity[row, column]).sum() / (mask.size - 1)

    def density(cuts):
        blocks = [ranks[a:b, a:b] for a, b in pairwise([0, *sorted(cuts), 12])]
        return sum(block.sum() for block in blocks) / sum(block.size for block in blocks)

    made = set()
    for gap, gain in zip(*c99.divide(splitting.block_sums(ranks)), strict=True):
        best = max(density({*made, other}) for other in set(range(1, 12)) - made)
        assert density({*made, gap}) == pytest.approx(best) == density(made) + gain
        made.add(gap)


def test_bayesseg_likelihood_is_scipys_dirichlet_multinomial():
    terms = random_terms(np.random.default_rng(0), 7)
    table = bayesseg.log_likelihoods(terms.ids, terms.offsets, len(terms.names), 0.3)
    by_unit = terms.counts(terms.offsets).toarray()
    for start, end in combinations(range(8), 2):
        counts = by_unit[start:end].sum(axis=0)
        orders = gammaln(counts.sum() + 1) - gammaln(counts + 1).sum()
        expected = dirichlet_multinomial.logpmf(counts, [0.3] * len(counts), counts.sum())
        assert table[start, end] == pytest.approx(expected - orders)


def test_bayesseg_recovers_the_prior_of_its_own_model():
    generator = np.random.default_rng(0)
    models = generator.dirichlet([0.05] * 100, size=200)
    units = [" ".join(word(0, n) for n in generator.choice(100, 100, p=model)) for model in models]
    assert bayesseg.best_prior(Terms.of(units), np.arange(1, 200)) == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize("seed", range(30))
def test_graphseg_alignment_is_scipys(seed):
    generator = np.random.default_rng(seed)
    weights = generator.normal(size=np.sort(generator.integers(1, 12, size=2))).round(1)
    expected = weights[linear_sum_assignment(weights, maximize=True)].sum()
    assert graphseg.best_alignment(weights) == pytest.approx(expected)


def test_graphseg_weighs_cosines_by_the_smaller_information_content():
    vectors = np.array([[0, 0], [0, 0], [1, 0], [0.6, 0.8], [-1.6, -0.8]], dtype=np.float16)
    vocabulary = Vocabulary([*RESERVED, "cat", "dog", "tax"], np.array([0, 0, 49, 9, 37]), vectors)
    baseline = graphseg.GraphSeg(options.GraphSegSettings(), 0, vocabulary)
    related = baseline.relatedness(["the cat", "a dog tax zebu", "zebu"])
    assert related[0, 1] == pytest.approx(0.6 * np.log(100 / 50) * (1 + 1 / 3) / 2, rel=1e-2)
    assert related[1, 2] == pytest.approx(np.log(100) * (1 + 1 / 3) / 2)
    assert related[0, 2] == 0


@pytest.mark.parametrize("seed", range(20))
def test_graphseg_segments_are_those_of_the_maximal_cliques(seed):
    graph = networkx.gnp_random_graph(14, 0.35, seed=seed)
    cliques = [set(clique) for clique in networkx.find_cliques(graph)]
    cuts = [gap for gap in range(1, 14) if not any({gap - 1, gap} <= found for found in cliques)]
    segments = [set(range(*span)) for span in pairwise([0, *cuts, 14])]
    expected = [
        min(after)
        for before, after in pairwise(segments)
        if 1 in (len(before), len(after))
        or not any(clique & before and clique & after for clique in cliques)
    ]
    assert graphseg.clique_cuts(networkx.to_numpy_array(graph) > 0).tolist() == expected


def test_graphseg_says_that_it_needs_vectors():
    with pytest.raises(UserError, match="word vectors"):
        graphseg.GraphSeg(options.GraphSegSettings(), 0)


def test_chen_samples_the_exact_posterior():
    texts = [["cat cat", "cat dog", "fish"], ["fish fish", "cat"]]
    settings = options.OrderedTopicsSettings(topics=3, word_prior=0.5, topic_prior=0.7)
    dispersions = np.array([1.2, 0.4, 1.0])

    def assignment_prior(units):
        weights = Counter()
        for draws, order in product(product(range(3), repeat=units), permutations(range(3))):
            inversions = [sum(t > topic for t in order[: order.index(topic)]) for topic in range(3)]
            log_weight = gammaln(np.bincount(draws, minlength=3) + 0.7).sum()
            assigned = tuple(sorted(draws, key=order.index))
            weights[assigned] += np.exp(log_weight - dispersions @ inversions)
        return weights.items()

    units = texts[0] + texts[1]
    by_unit = np.array([[unit.count(w) for w in ("cat", "dog", "fish")] for unit in units])
    exact = {}
    for (first, weight), (second, other) in product(assignment_prior(3), assignment_prior(2)):
        counts = np.eye(3)[[*first, *second]].T @ by_unit
        likelihood = gammaln(counts + 0.5).sum() - gammaln(counts.sum(axis=1) + 1.5).sum()
        exact[first + second] = likelihood + np.log(weight * other)

    sampler = chen.Sampler([Terms.of(text) for text in texts], settings, 0)
    seen = Counter()
    for _ in range(20_000):
        chen.resample_documents(sampler.state, dispersions, 0.7, sampler.generator)
        seen[tuple(sampler.state.assigned.tolist())] += 1 / 20_000
    total = logsumexp(list(exact.values()))
    assert set(seen) <= set(exact)
    assert sum(abs(seen[state] - np.exp(value - total)) for state, value in exact.items()) < 0.1


def test_chen_learns_how_strictly_documents_keep_the_order():
    sampler = chen.Sampler([Terms.of([])] * 2000, options.OrderedTopicsSettings(topics=4), 0)
    weights = np.exp(-0.3 * np.arange(4))
    generator = np.random.default_rng(0)
    sampler.state.inversions[:, 0] = generator.choice(4, size=2000, p=weights / weights.sum())
    sampler.resample_dispersions()
    assert sampler.dispersions[0] == pytest.approx(0.35, abs=0.08)  # drawn a little to the prior
    assert sampler.dispersions[1] > 2


@pytest.fixture(scope="module")
def real_corpus(raw_corpus, tmp_path_factory):
    @cache
    def read(source, format="ref", files="*"):
        folder = tmp_path_factory.mktemp(source) / "prepared"
        settings = CorpusSettings(format=format, source=source, files=files)
        prepare(settings, raw_corpus(source), folder, 1)
        return list(Corpus(folder).split("test"))

    return read


@pytest.mark.parametrize(
    ("corpus", "segeval_mean", "expected"),
    [
        (("choi",), 47.3, {"koshorek": 47.3, "sector": 54.7, "nltk": 51.4}),
        (("clinical",), 32.8, {"koshorek": 32.4, "sector": 43.5, "nltk": 42.9}),
        (("wiki50", "wiki727k"), 33.6, {"koshorek": 30.6, "sector": 50.3, "nltk": 46.2}),
    ],
)
def test_no_boundaries_scores_as_under_segeval_and_nltk(
    real_corpus, corpus, segeval_mean, expected
):
    documents = real_corpus(*corpus)
    starts = starts_of(build("none"), documents)
    found = {name: measures.pk(metrics.score(documents, starts, name), name) for name in expected}
    assert found == pytest.approx(expected, abs=0.05)
    segevals_windows = metrics.score(documents, starts, "koshorek")
    assert measures.pk(segevals_windows, "nltk") == pytest.approx(segeval_mean, abs=0.05)


@pytest.mark.parametrize(("count_given", "published"), [(False, 13), (True, 12)])
def test_c99_meets_choi_2000(real_corpus, count_given, published):
    documents = real_corpus("choi", files="*/3-11/*")
    starts = starts_of(build("c99", count_given=count_given), documents)
    assert pk(documents, starts) == pytest.approx(published, abs=3)


def test_bayesseg_meets_eisenstein_and_barzilay_2008(real_corpus):
    documents = real_corpus("clinical")
    starts = starts_of(build("bayesseg", count_given=True), documents)
    assert pk(documents, starts) == pytest.approx(33.9, abs=3)
    chance = f1(documents, starts_of(build("random"), documents))
    assert f1(documents, starts) > 2 * chance
    assert f1(documents, starts_of(build("bayesseg"), documents)) > 2 * chance
