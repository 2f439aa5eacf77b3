import shutil
from itertools import pairwise

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from stanza.models.common.biaffine import PairwiseBilinear
from torch.nn.utils.rnn import pack_padded_sequence

from topicloom.documents import Turn
from topicloom.errors import UserError
from topicloom.summarization.parsing.folders import SHIPPED
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.parsing.pieces import LONGEST_SENTENCE, mended, pieces
from topicloom.summarization.parsing.quick import quicken
from topicloom.summarization.parsing.settings import ParsingSettings


@pytest.fixture(scope="module")
def parser():
    return Parser()


def parse(parser, text, speaker="Ann"):
    return parser.parse([[Turn(speaker, text)]])[0]


def texts(sentences):
    return [[word.text for word in sentence.words] for sentence in sentences]


def arcs(sentence):
    words = sentence.words
    return {(w.text, w.deprel, words[w.head].text if w.head >= 0 else "") for w in words}


def assert_sound(text, sentences):
    """Words slice the text, in order, and leave out no letter. Each sentence is one tree."""
    words = [word for sentence in sentences for word in sentence.words]
    assert all(word.text and text[word.start : word.end] == word.text for word in words)
    assert all(left.end <= right.start for left, right in pairwise(words))
    kept = "".join(word.text for word in words)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
    for sentence in sentences:
        assert [word.head for word in sentence.words].count(-1) == 1
        for word in sentence.words:
            for _ in sentence.words:
                word = sentence.words[word.head] if word.head >= 0 else word
            assert word.head == -1


def test_a_plain_sentence(parser):
    first, second = parse(parser, "Mary didn’t buy the tickets. She was late.")
    assert texts([first]) == [["Mary", "did", "n’t", "buy", "the", "tickets", "."]]
    assert arcs(first) >= {("Mary", "nsubj", "buy"), ("tickets", "obj", "buy"), ("buy", "root", "")}
    assert "Gender=Fem" in second.words[0].feats


def test_chat_spelling(parser):
    (sentence,) = parse(parser, "i dont think u need ur car")
    assert arcs(sentence) >= {
        ("nt", "advmod", "think"),
        ("u", "nsubj", "need"),
        ("ur", "nmod:poss", "car"),
    }


def test_hasty_contractions_and_addresses_are_split(parser):
    (words,) = texts(parse(parser, "Hes sure I cant open https://example.org/a, sorry"))
    assert words == [
        "He",
        "s",
        "sure",
        "I",
        "ca",
        "nt",
        "open",
        "https://example.org/a",
        ",",
        "sorry",
    ]


def test_no_ordinary_word_is_cut(parser):
    text = "um yes we went and um you burnt it , um , Ulf gets it"
    assert [word for words in texts(parse(parser, text)) for word in words] == text.split()
    cuts = [(0, 1), (1, 2), (3, 5), (5, 8), (9, 12), (12, 14)]
    assert mended("um don't gonna", cuts) == [(0, 2), *cuts[2:]]


def test_asides_and_lines_end_sentences(parser):
    sentences = parse(
        parser, "I won:) 👩‍👩‍👧 look <file_gif>\nsee https://example.org/a?b=1 at 5:30"
    )
    assert texts(sentences) == [
        ["I", "won", ":)", "👩‍👩‍👧"],
        ["look", "<file_gif>"],
        ["see", "https://example.org/a?b=1", "at", "5:30"],
    ]
    assert (":)", "discourse", "won") in arcs(sentences[0])


@pytest.mark.parametrize(
    "text", ["Note:Do it", "(at 5:30)", "http://a.org/b", "x <3y", "A:Paris", "Acme®"]
)
def test_these_are_no_emoticons(text):
    assert [piece.text for piece in pieces(Turn("Ann", text))] == [text]


def test_wrapped_prose_is_one_sentence(parser):
    assert len(parse(parser, "The council approved\nthe plan.", speaker="")) == 1


def test_sentences_keep_their_dialogue_and_turn(parser):
    dialogues = [[], [Turn("A", " \n"), Turn("B", "Hi!"), Turn("A", "🙂")], [Turn("A", "")]]
    dialogues += [[Turn("A", "We left early. They stayed."), Turn("B", "I saw you leave.")]]
    together = parser.parse(dialogues)
    assert [[s.turn for s in sentences] for sentences in together] == [[], [1, 2], [], [0, 0, 1]]
    assert together == [parser.parse([turns])[0] for turns in dialogues]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(
        st.text() | st.sampled_from([" ", "\n\n", "\xa0", "\x85", "I'm", ":(", "<PAD>", "\ud83d"])
    )
)
def test_any_text_gives_sound_trees(parser, parts):
    assert_sound("".join(parts), parse(parser, "".join(parts)))


@pytest.mark.parametrize(
    "text",
    ["so we went there and then i said it was fine " * 150, "x" * 20_000, "😂" * 3000, "a, " * 400],
    ids=["unpunctuated", "pasted", "emoji", "list"],
)
def test_long_turns_are_cut_into_short_sentences(parser, text):
    sentences = parse(parser, text)
    assert_sound(text, sentences)
    assert all(sum(w.upos != "SYM" for w in s.words) <= LONGEST_SENTENCE for s in sentences)


def test_given_words_are_kept(parser):
    given = [["I", "like", "New York"], [], ["Yes"]]
    sentences = parser.parse_words(given)
    assert texts(sentences) == given
    assert [(w.start, w.end) for w in sentences[0].words] == [(0, 1), (2, 6), (7, 15)]
    with pytest.raises(UserError, match="sentence 2: expected at most 500 words"):
        parser.parse_words([["Hi"], ["a"] * 501])


def test_a_wrong_or_damaged_folder_is_named(tmp_path):
    with pytest.raises(UserError, match=r"lacks tokenizer\.pt"):
        Parser(ParsingSettings(models=str(tmp_path)))
    folder = shutil.copytree(SHIPPED / "parsing", tmp_path / "models")
    (folder / "tagger.pt").write_bytes(b"half a file")
    with pytest.raises(UserError, match="cannot read the parsing models"):
        Parser(ParsingSettings(models=str(folder)))


def test_shipped_weights_are_small_and_name_no_path():
    files = [file for file in SHIPPED.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 15e6
    for file in SHIPPED.rglob("*.pt"):
        config = torch.load(file, weights_only=True).get("config", {})
        assert not [value for value in config.values() if str(value).startswith(("/", "~"))]


@pytest.mark.parametrize("lengths", [[4, 4, 4], [4, 3, 1]])
def test_quick_layers_equal_the_originals(lengths):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(5, 6, batch_first=True, bidirectional=True)
    bilinear = PairwiseBilinear(5, 5, 3)
    for weight in bilinear.parameters():
        torch.nn.init.normal_(weight)
    left, right = torch.randn(3, 4, 5), torch.randn(3, 2, 5)

    def outputs():
        packed, state = lstm(pack_padded_sequence(left, lengths, batch_first=True))
        return packed.data, state, bilinear(left, right)

    expected = outputs()
    quicken(torch.nn.ModuleList([lstm, bilinear]))
    torch.testing.assert_close(outputs(), expected)


def test_quick_dropout_keeps_the_mean():
    dropout = torch.nn.Dropout(0.25)
    quicken(dropout)
    values = dropout(torch.ones(100_000))
    assert (values == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert values.mean() == pytest.approx(1, abs=0.01)
