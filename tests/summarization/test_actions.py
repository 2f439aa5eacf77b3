from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import topicloom
from topicloom.documents import Turn
from topicloom.errors import UserError
from topicloom.summarization import actions
from topicloom.summarization.actions import ActionGraph, Stages, action_graph
from topicloom.summarization.drawing.layout import lay_out
from topicloom.summarization.drawing.page import write_html
from topicloom.summarization.openie.extractor import Extractor
from topicloom.summarization.structures import Mention, Triple

CHAT = "Ann: My sister bought a car 🚗\nBob: Did she sell the bike?\nAnn: No. I'll call you."
GERMAN = "Ann: Kommst du heute?\nBob: Ja, ich bringe den Kuchen mit."


def test_a_chat_gives_chains_and_triples():
    graph = topicloom.action_graph(CHAT)
    assert graph.triples == [
        Triple(0, "Ann's sister", "bought", "a car"),
        Triple(2, "Ann", "will call", "Bob"),
    ]
    sister = graph.chains[graph.names.index("Ann's sister")]
    assert [(mention.turn, mention.text) for mention in sister] == [(0, "My sister"), (1, "she")]
    assert all(CHAT[m.start : m.end] == m.text for chain in graph.chains for m in chain)


def test_a_batch_gives_what_single_calls_give(monkeypatch):
    monkeypatch.setattr(actions, "_BATCH_DIALOGUES", 2)
    chats = [CHAT, "", "Eve: I lost my keys."]
    assert action_graph(iter(chats)) == [action_graph(chat) for chat in chats]
    assert action_graph([]) == []


def test_a_foreign_turn_is_skipped_and_keeps_its_number():
    graph = action_graph(
        f"Bob: Ich habe den Kuchen schon gekauft und bringe ihn morgen mit.\n{CHAT}"
    )
    assert graph.skipped == [0]
    assert [triple.turn for triple in graph.triples] == [1, 3]


def test_one_failure_costs_one_dialogue(monkeypatch):
    extract = Extractor.extract

    def brittle(self, turns, *rest):
        return 1 / 0 if turns[0].speaker == "Eve" else extract(self, turns, *rest)

    monkeypatch.setattr(Extractor, "extract", brittle)
    first, crashed, foreign, last = Stages().attempt([CHAT, "Eve: I left.", GERMAN, CHAT])
    assert first == last and first.triples
    assert "ZeroDivisionError" in str(crashed) and "German" in str(foreign)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([CHAT, GERMAN, 3], {}, "item 1: .*German\nitem 2: .*not int"),
        (b"Ann: hi", {}, "not bytes"),
        ("a " * 2_500_001, {}, "the limit is 5,000,000"),
        (CHAT, {"coreference": "stanzza"}, "Did you mean 'stanza'"),
        (CHAT, {"corenlp": "no address"}, "corenlp_url"),
        (CHAT, {"parser": "no such folder"}, "not a folder of parsing models"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(source, options, message):
    with pytest.raises(UserError, match=message):
        action_graph(source, **options)


PHRASES = st.text("abW周 ", min_size=1, max_size=80).map(str.strip).filter(bool)


@given(st.lists(st.builds(Triple, st.just(0), PHRASES, PHRASES, PHRASES | st.just("")), max_size=8))
def test_boxes_never_overlap_and_lose_no_text(triples):
    layout = lay_out(triples)
    assert len(layout.edges) == sum(1 + bool(triple.object) for triple in triples)
    for box in layout.boxes:
        assert "".join(box.lines).replace(" ", "") == box.text.replace(" ", "")
        assert box.height / 2 <= box.middle <= layout.height - box.height / 2
    for one, other in combinations(layout.boxes, 2):
        assert one.x != other.x or abs(one.middle - other.middle) >= (one.height + other.height) / 2


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 24), min_size=2, max_size=2, unique=True), max_size=5))
def test_the_page_keeps_text_as_text_however_mentions_overlap(spans):
    text, name = "<script>a & b</script> ok", '"><img src=x>'
    chains = [[Mention(0, 9 + min(span), 9 + max(span), "")] for span in spans]
    triples = [Triple(0, name, text, text)]
    graph = ActionGraph(name, chains, triples, [name] * len(chains), [Turn(name, text, 9)], [])
    page = LexborHTMLParser("".join(write_html([graph])))
    assert page.css("script, img, [src]") == []
    assert page.css_first("bdi").text() == text


def test_a_long_meeting_is_drawn_whole_in_small_parts():
    turns = [Turn(f"S{n % 4}", f"Item {n} is done.") for n in range(300)]
    triples = [Triple(n, f"Item {n}", "is", "done") for n in range(300)]
    page = LexborHTMLParser("".join(write_html([ActionGraph("a", [], triples, [], turns, [])])))
    assert [node.text() for node in page.css("bdi")] == [turn.text for turn in turns]
    sizes = [len(drawing.css("rect.relation")) for drawing in page.css("svg")]
    assert sum(sizes) == 300 and max(sizes) < 20
