import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from marisa_trie import Trie

from topicloom.encoders.pretrained import load_tokenizer
from topicloom.linking.matchers.matcher import Matcher, examples
from topicloom.linking.matchers.pairs import PairMaker
from topicloom.linking.questions import Question
from topicloom.linking.settings import MatcherSettings
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage, Span

CPU = torch.device("cpu")


def question(left, mention, right, candidates, gold=None):
    span = Span(len(left), len(left + mention), True, gold)
    return Question(0, Passage("", left + mention + right), span, candidates)


@pytest.fixture(scope="module")
def tokenizer(tiny_bert):
    return load_tokenizer(str(tiny_bert))


sides = st.lists(st.sampled_from(["w12", "W7 ", "  ", "“", "İ", "🎻", "的"]), max_size=80).map(
    "".join
)


@given(left=sides, right=sides, length=st.integers(0, 60))
def test_the_mention_survives_word_pieces_and_truncation(tokenizer, left, right, length):
    maker = PairMaker(tokenizer, 24, {"e": Entity("e", "名", description="文" * length)})
    (pair,) = maker.pairs(question(left, "甄嬛传", right, ["e"]), ["e"])
    assert tokenizer.convert_ids_to_tokens(pair.text[pair.first : pair.last + 1]) == [*"甄嬛传"]
    assert len(pair) <= 24 and len(pair.description) > 2


def test_three_negatives_with_namesakes_first():
    ids, rng = Trie([*"abcdefgh"]), np.random.default_rng(0)
    asked = [
        question("", "x", "", [*own], gold)
        for own, gold in (("abcde", "a"), ("ab", "a"), ("ab", None))
    ]
    many, few, nil = (chosen for _, chosen in examples(asked, ids, MatcherSettings(), rng))
    assert len({*many}) == 4 and {"a"} < {*many} < {*"abcde"}
    assert len({*few}) == 4 and {*"ab"} < {*few}
    assert sorted(nil) == ["a", "b"]
    unfilled = [*examples(asked, ids, MatcherSettings(fill_negatives=False), rng)]
    assert unfilled[1][1] == ["b", "a"]


@pytest.mark.parametrize("name", ["bert", "deep_match", "text_rnn", "text_rcnn"])
def test_each_matcher_learns_what_needs_both_text_and_description(name, tiny_bert, tmp_path):
    entities = {kind: Entity(kind, "果", description=kind * n) for n, kind in enumerate("吃买", 1)}
    asked = [
        question(kind + "了" * n, "果", "", [*entities], kind)
        for kind in entities
        for n in range(4)
    ]
    training = dict(epochs=120, learning_rate=3e-3 if "text" not in name else 0.02, evaluations=4)
    settings = MatcherSettings(
        dropout=0, recurrent_size=16, training=training, recurrent_training=training
    )
    torch.manual_seed(0)
    matcher = Matcher(name, str(tiny_bert), settings, CPU)
    matcher.fit(asked, asked, entities, 0)
    logits = np.array(matcher.logits(asked, entities))
    assert (logits > 0).tolist() == [[e == q.span.gold for e in entities] for q in asked]

    matcher.save(tmp_path)
    loaded = Matcher.load(tmp_path, CPU)
    unpadded = np.array([loaded.logits([one], entities)[0] for one in asked])
    assert unpadded == pytest.approx(logits, abs=0.15)


def test_only_the_papers_matcher_knows_which_mention_is_meant(tiny_bert):
    entities = {"e": Entity("e", "甲")}
    asked = [question("", "甲", "乙", ["e"]), question("甲", "乙", "", ["e"])]
    for name, differs in (("bert", True), ("deep_match", False)):
        torch.manual_seed(0)
        first, second = Matcher(name, str(tiny_bert), MatcherSettings(), CPU).logits(
            asked, entities
        )
        assert (abs(first - second) > 1e-3) == differs
