import networkx
import numpy as np
import pytest
from gensim.models import LdaModel
from hypothesis import given
from hypothesis import strategies as st

from topicloom.linking.keywords import Gist, text_rank
from topicloom.linking.names import Names
from topicloom.linking.topics import TopicModel
from topicloom.readers.knowledge_base import Entity


def planted(count, seed):
    """Documents of 12 words from one of four topics, with 20 words each."""
    rng = np.random.default_rng(seed)
    return [[f"{n % 4}-{word}" for word in rng.integers(20, size=12)] for n in range(count)]


@given(st.lists(st.sampled_from([*"abcdefg", ""]), min_size=2, max_size=30))
def test_text_rank_is_page_rank_on_the_window_graph(words):
    graph = networkx.MultiGraph(
        (a, b) for at, a in enumerate(words) for b in words[at + 1 : at + 5] if a and b and a != b
    )
    expected = networkx.pagerank(graph, 0.85, tol=1e-10, max_iter=500)
    alone = {word: 0.15 for word in words if word and word not in graph}
    assert text_rank(words) == pytest.approx(
        {w: s * len(graph) for w, s in expected.items()} | alone
    )


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("周杰伦和方文山合作的歌曲", {"周杰伦", "方文山", "合作", "歌曲"}),
        ("青禾镇上很快跑起来的云雀", {"青禾镇"}),
        ("歌手", {"歌手"}),
        ("The bakery of Tern & Oak, in 1990", {"bakery", "tern_&_oak"}),
        ("", set()),
    ],
)
def test_keywords_are_nouns_and_other_entities_names(description, expected):
    entity = Entity("1", "云雀", description=description)
    names = Names.of([entity, Entity("2", "青禾镇"), Entity("3", "Tern & Oak")])
    assert set(Gist.of(entity, names).keywords) == expected


def test_inference_agrees_with_gensim():
    model = TopicModel.fit(planted(200, 0), 4, 5, 0)
    peer = LdaModel(
        num_topics=4, id2word=dict(enumerate(model.words)), random_state=0, iterations=200
    )
    peer.state.sstats = model.counts - peer.eta
    peer.sync_state()
    documents = [a + b[:5] for a, b in zip(planted(6, 1), planted(7, 2)[1:], strict=True)]
    gamma, _ = peer.inference([[(model.words.index(word), 1) for word in d] for d in documents])
    assert model.mixtures(documents) == pytest.approx(gamma / gamma.sum(1, keepdims=True), abs=0.01)


def test_an_entity_without_keywords_is_related_to_nothing():
    vectors = TopicModel.fit(planted(40, 0), 4, 2, 0).vectors([[], ["unseen"], *planted(1, 1)])
    assert vectors @ vectors.T == pytest.approx(np.diag([0, 0, 1]))
    assert not TopicModel.fit([["a"], []], 4, 2, 0).vectors([["a"]]).any()


def test_a_large_vocabulary_keeps_its_most_widespread_words(monkeypatch):
    monkeypatch.setattr("topicloom.linking.topics._MAX_WORDS", 2)
    model = TopicModel.fit([[*"aaaaabcd"], [*"abcd"], [*"cd"], [*"青d"]], 2, 1, 0)
    assert model.words == ["c", "d"]
    saved = TopicModel.from_bytes(model.to_bytes())
    assert saved.words == model.words and (saved.counts == model.counts).all()


def test_perplexity_finds_the_planted_topics():
    """One topic must guess among 80 words, the true model among 20."""
    one, many = (
        TopicModel.fit(planted(300, 0), k, 5, 0).perplexity(planted(100, 1), 0) for k in (1, 8)
    )
    assert one == pytest.approx(80, rel=0.05)
    assert 20 < many < 32
