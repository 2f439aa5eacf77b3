from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest
from scorch import scores as scorch

from topicloom.documents import Turn
from topicloom.errors import UserError
from topicloom.summarization.coreference import official
from topicloom.summarization.coreference.features import pair_batches
from topicloom.summarization.coreference.mentions import find_phrases
from topicloom.summarization.coreference.metrics import coreference_counts, f1_scores
from topicloom.summarization.coreference.resolver import Resolver
from topicloom.summarization.coreference.settings import CoreferenceSettings
from topicloom.summarization.parsing.folders import ranker_file
from topicloom.summarization.parsing.parser import Parser


@pytest.fixture(scope="module")
def parser():
    return Parser()


@pytest.fixture(scope="module")
def resolver():
    return Resolver()


def parsed(parser, chat):
    turns = [Turn(*line.split(": ", 1)) for line in chat.split(" / ")]
    return turns, parser.parse([turns])[0]


def names(resolver, turns, sentences):
    """The name of each mention's chain, by the mention's turn and text."""
    chains = resolver.resolve(turns, sentences)
    mentions = [(mention, chain.name) for chain in chains for mention in chain.mentions]
    assert all(turns[m.turn].text[m.start : m.end] == m.text for m, _ in mentions)
    assert len({mention for mention, _ in mentions}) == len(mentions)
    return {(mention.turn, mention.text): name for mention, name in mentions}


GROUP = "Ann: Hello. / Bob: Hi. / Cy Young: Good morning. / "


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (
            "Ann: Do you have my keys? / Bob: I gave them to you.",
            {
                (0, "you"): "Bob",
                (0, "my"): "Ann",
                (1, "I"): "Bob",
                (1, "you"): "Ann",
                (1, "them"): "Ann's keys",
            },
        ),
        (
            "Ann: can u bring ur car / Bob: ok i will call ya",
            {(0, "u"): "Bob", (0, "ur"): "Bob", (1, "i"): "Bob", (1, "ya"): "Ann"},
        ),
        ("Ann: I called my boss. / Bob: What did she say?", {(1, "she"): "Ann's boss"}),
        ("Ann: I asked the nurse. / Bob: What did he say?", {(1, "he"): "the nurse"}),
        (GROUP + "Ann: I agree with you.", {(3, "you"): "Cy Young"}),
        (
            GROUP + "Ann: Bob, are you coming? Bring your car.",
            {(3, "you"): "Bob", (3, "your"): "Bob", (3, "Bob"): "Bob"},
        ),
        (GROUP + "Ann: @Bob can you come?", {(3, "you"): "Bob"}),
        (
            GROUP + "Bob: Are you there, ann? Cy, where is your car?",
            {(3, "you"): "Ann", (3, "your"): "Cy Young"},
        ),
        (GROUP + "Ann: Do you agree? / Bob: Yes.", {(3, "you"): "Bob"}),
        (GROUP + "Ann: Did you see Bob?", {(3, "you"): "Cy Young", (3, "Bob"): "Bob"}),
        (GROUP + "Ann: Are you guys coming?", {(3, "you"): "Bob and Cy Young"}),
        (GROUP + "Ann: I gave you two tickets.", {(3, "you"): "Cy Young"}),
        (GROUP + "Ann: Bob is late. He missed the bus.", {(3, "He"): "Bob"}),
        (
            "Ann: I met Peter and Susan today. / Bob: Is she well? Does he still work?",
            {(1, "she"): "Susan", (1, "he"): "Peter"},
        ),
        (
            "Ann: My sister bought a car. / Bob: Does she like it?",
            {(1, "she"): "Ann's sister", (1, "it"): "a car"},
        ),
    ],
)
def test_who_is_meant(parser, resolver, chat, expected):
    found = names(resolver, *parsed(parser, chat))
    assert {mention: found.get(mention) for mention in expected} == expected


@pytest.mark.parametrize(
    ("chat", "mention", "wrong"),
    [
        ('Ann: Tom said "I am tired". / Bob: Oh.', (0, "I"), "Ann"),
        ("Ann: Tom, listen. / Tom: He is late.", (1, "He"), "Tom"),
        ("Ann: Tom, he is late. / Tom: Oh.", (0, "he"), "Tom"),
        ("Ann: Oh my God, look! / Bob: What?", (0, "my God"), "Bob"),
        ("Ann: I paid the bill. / Bill: Good.", (0, "the bill"), "Bill"),
        ("Ann: Are you guys coming? / Bob: Yes.", (0, "you"), "Ann"),
        ("Al Ray: Hi. / Al Fox: Hi. / Bo: I saw Al.", (2, "Al"), "Al Ray"),
    ],
)
def test_who_is_not_meant(parser, resolver, chat, mention, wrong):
    assert names(resolver, *parsed(parser, chat)).get(mention) != wrong


def test_text_without_speakers_gives_no_empty_name(parser, resolver):
    assert set(names(resolver, *parsed(parser, ": I lost my way. / : Can you help?")).values()) == {
        "I"
    }
    assert resolver.resolve([], []) == resolver.resolve(*parsed(parser, "Ann: 🙂")) == []


def test_pairs_grow_with_the_length_only(parser):
    turns, sentences = parsed(parser, "Ann: The dog saw Tom. It bit him.")

    def pairs(times):
        return sum(
            len(p.anaphors) for p in pair_batches(find_phrases(turns, sentences * times), {})
        )

    assert pairs(600) - pairs(400) == pairs(400) - pairs(200)


def test_half_a_ranker_is_refused(tmp_path):
    (tmp_path / "ranker.txt").write_text(ranker_file(None).read_text()[:50_000])
    with pytest.raises(UserError, match="cut short"):
        Resolver(CoreferenceSettings(ranker=str(tmp_path)))


def test_stanzas_chains_join_the_rules(parser, monkeypatch):
    def pipeline(document, processors):
        assert [sentence.speaker for sentence in document.sentences] == ["Ann", "Bob"]
        spans = [(0, 2, 4), (1, 2, 3)]
        mentions = [SimpleNamespace(sentence=s, start_word=a, end_word=b) for s, a, b in spans]
        return SimpleNamespace(coref=[SimpleNamespace(mentions=mentions)])

    monkeypatch.setattr(official, "official_pipeline", lambda *_, **__: pipeline)
    resolver = Resolver(CoreferenceSettings(method="stanza"))
    found = names(resolver, *parsed(parser, "Ann: I sold the piano. / Bob: I loved it."))
    assert found == {
        (0, "I"): "Ann",
        (1, "I"): "Bob",
        (0, "the piano"): "the piano",
        (1, "it"): "the piano",
    }


def test_scores_equal_scorchs():
    random = Random(0)

    def clusters():
        mentions = random.sample(range(30), 20)
        cuts = [0, *sorted(random.sample(range(2, 19, 2), 4)), 20]
        return [set(mentions[first:last]) for first, last in pairwise(cuts)]

    for _ in range(50):
        key, response = clusters(), clusters()
        expected = [100 * f(key, response)[2] for f in (scorch.muc, scorch.b_cubed, scorch.ceaf_e)]
        assert f1_scores(coreference_counts(key, response)) == pytest.approx(expected)
    assert not f1_scores(coreference_counts(key, [])).any()
