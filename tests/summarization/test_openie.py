import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicloom.documents import Turn
from topicloom.errors import UserError
from topicloom.summarization.openie import benchie
from topicloom.summarization.openie.evaluation import row
from topicloom.summarization.openie.extractor import Extractor
from topicloom.summarization.openie.settings import OpenIESettings
from topicloom.summarization.structures import Chain, Mention, Sentence, Word

BLOCKS = Path(__file__).with_name("openie_cases.txt").read_text("utf-8").split("\n\n")[1:]
CASES = {text: (tree, triples) for text, tree, *triples in map(str.splitlines, BLOCKS)}


def words_of(text, tree):
    words, end = [], 0
    for entry in tree.split():
        form, upos, xpos, relation, head = entry.split("/")
        start = text.index(form, end)
        end = start + len(form)
        words.append(Word(form, start, end, upos, xpos, "", int(head), relation))
    return words


def extracted(text, names=None, speaker="Ann", extractor=None):
    words = words_of(text, CASES[text][0])
    chains = [
        Chain(names[w.text], [Mention(0, w.start, w.end, w.text)])
        for w in words
        if w.text in (names or {})
    ]
    turns = [Turn(speaker, text), Turn("Bob", "")]
    sentences = [Sentence(0, words), Sentence(1, [])]
    triples = (extractor or Extractor()).extract(turns, sentences, chains)
    return [" | ".join(filter(None, (t.subject, t.relation, t.object))) for t in triples]


@pytest.mark.parametrize("text", CASES)
def test_a_tree_gives_its_triples(text):
    assert extracted(text) == CASES[text][1]


@pytest.mark.parametrize(
    ("text", "names", "triple"),
    [
        ("I might sell my car.", dict(I="Ann", my="Ann"), "Ann | might sell | Ann's car"),
        ("I might sell my car.", dict(my="the kids"), "I | might sell | the kids' car"),
        ("I'm afraid of dogs.", dict(I="Ann"), "Ann | is afraid of | dogs"),
        ("i dont have the keys", dict(i="Ann"), "Ann | does not have | the keys"),
        ("I wish I had a car.", dict(I="Ann"), "Ann | wishes | Ann had a car"),
        ("Tom never said he loved Sue.", dict(he="Al"), "Tom | never said | Al loved Sue"),
        ("Tom never said he loved Sue.", dict(he="him"), "Tom | never said | he loved Sue"),
        ("Tom never said he loved Sue.", dict(Tom="Al"), "Tom | never said | he loved Sue"),
    ],
)
def test_only_pronouns_give_way_to_names(text, names, triple):
    assert extracted(text, names) == [triple]


@pytest.mark.parametrize("text", ["Need a new phone.", "Don't tell Tom."])
def test_without_a_speaker_no_subject_is_made_up(text):
    assert extracted(text, speaker="") == []


@pytest.mark.parametrize(("gap", "subjects"), [(" ", ["I"]), ("\n", ["I", "Tom"])])
def test_a_sentence_cut_off_from_its_verb_asserts_nothing(gap, subjects):
    text = f"I doubt{gap}Tom paid"
    first = words_of(text, "I/PRON/PRP/nsubj/1 doubt/VERB/VBP/root/-1")
    second = words_of(text, "Tom/PROPN/NNP/nsubj/1 paid/VERB/VBD/root/-1")
    found = Extractor().extract([Turn("Ann", text)], [Sentence(0, first), Sentence(0, second)], [])
    assert [triple.subject for triple in found] == subjects


ENTRIES = sorted({tuple(e.split("/")[:4]) for tree, _ in CASES.values() for e in tree.split()})


@settings(max_examples=200)
@given(st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=14), st.randoms())
def test_any_tree_gives_whole_triples(entries, random):
    order = random.sample(range(len(entries)), len(entries))
    heads = {word: random.choice(order[:n] or [-1]) for n, word in enumerate(order)}
    text = " ".join(entry[0] for entry in entries)
    tree = " ".join("/".join([*entry, str(heads[n])]) for n, entry in enumerate(entries))
    turns = [Turn("Ann", text), Turn("Bob", "")]
    triples = Extractor().extract(turns, [Sentence(0, words_of(text, tree))], [])
    assert all(triple.subject and triple.relation for triple in triples)
    assert len(set(triples)) == len(triples)


def test_the_rules_need_no_torch():
    code = (
        "import sys; from topicloom.summarization.openie.extractor import Extractor;"
        "Extractor(); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_optional_words_match_as_their_expansions_do():
    pattern = benchie.slot_pattern("[the] [very old] house (1) [of Al]")
    right = {
        " ".join(filter(None, parts))
        for parts in product(["", "the"], ["", "very old"], ["house (1)"], ["", "of Al"])
    }
    words = ["the", "very", "old", "house (1)", "of", "Al"]
    for kept in product([False, True], repeat=len(words)):
        slot = " ".join(word for word, keep in zip(words, kept, strict=True) if keep)
        assert bool(pattern.fullmatch(slot + " ")) == (slot in right)


def test_a_fact_counts_once():
    fact = [tuple(map(benchie.slot_pattern, ("Al", "sold", "[a] car")))]
    triples = [("Al", "sold", "a car"), ("Al", "sold", "car"), ("Al", "sold a", "car")]
    assert benchie.count(benchie.Item("1", [], [fact, []]), triples) == (1, 1, 2)


def test_the_scorer_reproduces_benchies_published_figures(raw_corpus):
    root = raw_corpus("benchie")
    items = benchie.read_gold(root)
    for system, f1 in dict(clausie=33.9, stanford=13.0, minie=33.7, openie6=25.4).items():
        scored = row(system, "rescored", items, benchie.read_output(root, system, items))
        assert round(scored.measures["F1"], 1) == f1


@pytest.fixture
def corenlp(monkeypatch):
    """A stand-in on the loopback interface. It gives `answer`, and keeps what it was `sent`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.sent.append(self.rfile.read(int(self.headers["content-length"])).decode())
            status, body = server.answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sent = []
        url = f"http://127.0.0.1:{server.server_port}"
        server.extractor = Extractor(OpenIESettings(backend="corenlp", corenlp_url=url))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_corenlp_triples_get_names_and_lose_their_shorter_forms(corenlp):
    shared = dict(subject="I", subjectSpan=[0, 1], relation="might sell", relationSpan=[1, 3])
    triples = [
        dict(shared, object="car", objectSpan=[4, 5]),
        dict(shared, object="my car", objectSpan=[3, 5]),
    ]
    corenlp.answer = 200, json.dumps({"sentences": [{"openie": triples}]})
    found = extracted("I might sell my car.", dict(I="Ann", my="Ann"), extractor=corenlp.extractor)
    assert found == ["Ann | might sell | Ann's car"]
    assert corenlp.sent == ["I might sell my car ."]


@pytest.mark.parametrize("text", ["did tom pay the bill", "If it rains, I'll stay home."])
def test_corenlp_gets_no_questions_or_conditions(corenlp, text):
    assert extracted(text, extractor=corenlp.extractor) == corenlp.sent == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((500, "out of memory"), "failed: out of memory"),
        ((200, "<html>"), "doesn't answer as a CoreNLP server"),
        ((200, '{"sentences": []}'), "doesn't answer as a CoreNLP server"),
    ],
)
def test_a_failing_server_is_named(corenlp, answer, message):
    corenlp.answer = answer
    with pytest.raises(UserError, match=message):
        extracted("I might sell my car.", extractor=corenlp.extractor)
