"""Every sample in tests/forms, as it is and as other programs would save it."""

import pytest
from samples import EXPECTED, FORMS, expecting

from topicloom import read
from topicloom.readers.sentences import sentence_spans
from topicloom.readers.units import split_units


def document(name):
    (found,) = read(FORMS / name)
    return found


@pytest.mark.parametrize("name", expecting("turns"))
@pytest.mark.parametrize(
    ("encoding", "line_end"), [(None, None), ("utf-16", "\r\n"), ("gb18030", "\n"), ("utf-8", "\r")]
)
def test_turns(name, encoding, line_end, tmp_path):
    path = FORMS / name
    if encoding:
        path = tmp_path / name.upper()
        path.write_text((FORMS / name).read_text("utf-8-sig"), encoding, newline=line_end)
    (found,) = read(path)
    assert found.speakers == EXPECTED[name]["speakers"]
    assert [{"speaker": t.speaker, "text": t.text} for t in found.turns] == EXPECTED[name]["turns"]
    assert all(found.text.startswith(turn.text, turn.start) for turn in found.turns)


@pytest.mark.parametrize("name", expecting("text"))
def test_every_spoken_word_is_read_once(name):
    found = document(name)
    assert found.text == EXPECTED[name]["text"]
    assert found.cues[0].start_s == EXPECTED[name].get("start_s", 0)
    assert found.speakers == []


@pytest.mark.parametrize("name", expecting("boundaries_s"))
def test_unpunctuated_cues_are_units(name):
    found = document(name)
    units = split_units(found)
    assert units.texts == [found.text[cue.start : cue.end] for cue in found.cues]
    assert units.texts == EXPECTED[name].get("units", units.texts)
    assert (len(units.texts), units.pauses) == (6, [3])


@pytest.mark.parametrize("name", expecting("sentence_spans"))
def test_sentences(name):
    found, spans = document(name), EXPECTED[name]["sentence_spans"]
    assert found.text.encode() == (FORMS / name).read_bytes()
    assert sentence_spans(found.text) == [tuple(span) for span in spans]
    assert split_units(found).starts == [start for start, _ in spans]


def test_a_sentence_is_whole_across_cues():
    assert split_units(document("teams.vtt")).texts[0] == EXPECTED["teams.vtt"]["turns"][0]["text"]


def test_unpunctuated_text_is_cut_between_words_into_short_units():
    found = document("no_punctuation_3000.txt")
    units = [unit.split() for unit in split_units(found).texts]
    assert [word for unit in units for word in unit] == found.text.split()
    assert max(map(len, units)) <= 40


def test_a_manual_is_no_chat():
    found = document("markdown_code_table.md")
    assert (found.kind, found.speakers) == ("markdown", [])
    assert [block.start for block in found.blocks if block.kind == "heading"] == [0, 210]
    whole = [[b.start, b.end - 1] for b in found.blocks if b.kind in ("code", "table")]
    assert whole == EXPECTED["markdown_code_table.md"]["unbreakable_spans"]
