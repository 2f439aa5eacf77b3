import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicloom.readers.files import parse
from topicloom.readers.markdown import read_plain
from topicloom.readers.sentences import sentence_spans
from topicloom.readers.units import split_units

PIECES = ["word", "Dr.", "A. ", ". ", " ", "\n", "\r\n", "\r", "\xa0", "\x85", "。", "中", '"', "("]


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


def units(text):
    return split_units(read_plain(text, "a"))


@given(st.lists(st.sampled_from([*PIECES, "\ud83d", "x" * 700])).map("".join))
def test_sentences_hold_all_but_the_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_units_hold_every_word(text):
    found = units(text)
    assert [c for c in "".join(found.texts) if c.isalnum()] == [c for c in text if c.isalnum()]
    assert found.cuts == sorted(set(found.cuts))


def test_windows_neither_add_nor_lose_a_boundary():
    written = [f"Dr. Lee gave {n}.5 mg to {'a very ' * (n % 17)}old cat." for n in range(300)]
    written[150] = "It " + "went on and " * 300 + "stopped."
    assert sentences(" ".join(written)) == written


def test_a_stray_bracket_reaches_no_further_than_a_window():
    assert max(map(len, sentences("Sad :( it is. " + "It rains. " * 500 + "Glad :) now."))) < 1000


def test_german_abbreviations_and_ordinals():
    written = ["Am 3. März kam er z. B. mit der Bahn.", "Im 19. Jahrhundert ist das neu.", "Gut."]
    assert sentences(" ".join(written)) == written


@pytest.mark.parametrize("width", [50, 72, 100])
def test_wrapping_changes_no_unit(width):
    paragraph = "The Rhine flows past Basel, Mainz and Bonn to the North Sea. " * 4
    wrapped = units("\n\n".join([textwrap.fill(paragraph, width)] * 2))
    assert wrapped.texts == [paragraph[:60]] * 8
    assert wrapped.paragraphs == [0, 4]


def test_lines_are_paragraphs_unless_they_are_a_list():
    assert units("第一句。第二句。\n第三句。第四句。\n第五句。第六句。").paragraphs == [0, 2, 4]
    listed = units("Buy these\n- eggs\n- milk\nThen Go Home")
    assert (listed.texts, listed.paragraphs) == (
        ["Buy these", "- eggs", "- milk", "Then Go Home"],
        [],
    )


def test_unpunctuated_chinese_is_cut_into_short_units():
    text = "我们今天去公园散步然后回家做饭" * 40
    assert "".join(units(text).texts) == text
    assert max(map(len, units(text).texts)) < 60


def test_a_cue_for_each_word_still_gives_phrases():
    words = [{"start": n / 2, "end": n / 2 + 0.5, "text": "word"} for n in range(120)]
    (document,) = parse(json.dumps({"segments": words}), "a.json")
    assert {len(unit.split()) for unit in split_units(document).texts} == {12}
