import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from topicloom.corpora.dialogues.releases import read_stac
from topicloom.corpora.dialogues.samples import sample_chats
from topicloom.documents import Dialogue, Link, Turn
from topicloom.errors import UserError
from topicloom.summarization.discourse import parser as parsing
from topicloom.summarization.discourse.parser import DiscourseParser
from topicloom.summarization.discourse.scoring import link_row, to_previous
from topicloom.summarization.discourse.settings import RELATIONS, DiscourseSettings

SMALL = DiscourseSettings(window=4, trees=40, networks=2, steps=40)
CHATS = sample_chats()
TESTS = [each.turns for each in CHATS["test"]]


@pytest.fixture(scope="module")
def parser():
    return DiscourseParser.train(CHATS["train"], CHATS["dev"], SMALL, seed=0)


def poll(rng):
    """Everyone answers one question, and the asker thanks each who agreed."""
    asker, *others = rng.sample(["Ann", "Bo", "Cy", "Di"], rng.choice([3, 4]))
    answers = [rng.choice(["yes", "no"]) for _ in others[1:]]
    answers.insert(rng.randrange(len(others)), "yes")
    turns = [
        Turn(asker, "anyone for tea?"),
        *map(Turn, others, answers, strict=True),
        Turn(asker, "thanks"),
    ]
    links = [Link(0, turn, "Question_answer_pair") for turn in range(1, len(turns) - 1)]
    agreed = [number for number, turn in enumerate(turns) if turn.text == "yes"]
    links += [Link(head, len(turns) - 1, "Acknowledgement") for head in agreed]
    return Dialogue("poll", turns, links=links)


def test_it_learns_distant_heads_second_heads_and_relations():
    rng = random.Random(0)
    polls = [poll(rng) for _ in range(140)]
    parser = DiscourseParser.train(polls[:100], [], SMALL.model_copy(update={"steps": 80}), seed=0)
    tests = [
        each for each in polls[100:] if len(each.links) <= len(each.turns)
    ]  # two heads at most
    assert any(len(each.links) == len(each.turns) for each in tests)
    found = parser.parse([each.turns for each in tests])
    assert list(map(set, found)) == [set(each.links) for each in tests]


def test_batches_and_pieces_do_not_change_the_links(parser, monkeypatch):
    dialogues = [*TESTS, [turn for turns in TESTS for turn in turns]]
    together = parser.parse(dialogues)
    assert [parser.parse([turns])[0] for turns in dialogues] == together
    monkeypatch.setattr(parsing, "_BATCH_TURNS", 3)
    assert parser.parse(dialogues) == together


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.builds(Turn, st.sampled_from(["", "Ann", "李"]), st.text()), max_size=8),
        max_size=3,
    )
)
def test_every_turn_but_the_first_gets_an_earlier_head(parser, dialogues):
    for turns, links in zip(dialogues, parser.parse(dialogues), strict=True):
        assert {link.dependent for link in links} == set(range(1, len(turns)))
        assert all(0 <= link.head < link.dependent and link.relation in RELATIONS for link in links)


def test_the_same_seed_saves_the_same_parser_and_it_loads_whole(parser, tmp_path):
    terms = {"corpus": "chats", "licence": "MIT"}
    again = DiscourseParser.train(CHATS["train"], CHATS["dev"], SMALL, seed=0)
    for name, each in [("a", parser), ("b", again)]:
        (tmp_path / name).mkdir()
        replace(each, trained_on=terms).save(tmp_path / name)
    assert (tmp_path / "a/config.json").read_bytes() == (tmp_path / "b/config.json").read_bytes()
    loaded = DiscourseParser.load(tmp_path / "a")
    assert (loaded.parse(TESTS), loaded.trained_on) == (parser.parse(TESTS), terms)
    with pytest.raises(UserError, match="not a topicloom model folder"):
        DiscourseParser.load(tmp_path)


def test_one_link_is_enough_to_train_on_and_none_is_refused():
    turns = TESTS[0][:2]
    with pytest.raises(UserError, match="no links"):
        DiscourseParser.train([Dialogue("a", turns)], [], SMALL, seed=0)
    links = [Link(0, 1, "Result")]
    parser = DiscourseParser.train([Dialogue("a", turns, links=links)], [], SMALL, seed=0)
    assert parser.parse([turns]) == [links]


def test_f1_agrees_with_scikit_learn(parser):
    found = parser.parse(TESTS)
    sides = [[each.links for each in CHATS["test"]], found]
    for measure, width in [("Link F1", 3), ("Link and relation F1", 4)]:
        gold, ours = (
            {(n, x.head, x.dependent, x.relation)[:width] for n, xs in enumerate(side) for x in xs}
            for side in sides
        )
        either = list(gold | ours)
        expected = 100 * f1_score([x in gold for x in either], [x in ours for x in either])
        assert link_row("", "ours", found, CHATS["test"]).measures[measure] == pytest.approx(
            expected
        )


def test_attaching_to_the_previous_unit_has_its_known_score_on_stac(raw_corpus):
    scores = [
        link_row("", "baseline", [to_previous(each, "Comment") for each in split], split)
        for split in read_stac(raw_corpus("stac")).values()
    ]
    assert [round(row.measures["Link F1"], 1) for row in scores] == [56.4, 55.0, 57.0]
