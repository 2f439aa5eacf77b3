import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import entities_in

from topicloom.linking.names import Names
from topicloom.linking.tokens import name_key, tokenize
from topicloom.readers.knowledge_base import Entity


def found(names, text):
    if not isinstance(names, Names):
        names = Names.of(Entity(name, name) for name in names)
    tokens = tokenize(text)
    return [text[tokens.starts[a] : tokens.ends[b - 1]] for a, b, _ in names.find(tokens.words)]


def test_the_forms_mentions_are_found_in_the_original_line(forms):
    names = Names.of(entities_in(forms / "kb_clean.jsonl"))
    expected = json.loads((forms / "expected.json").read_bytes())
    for line in expected.get("files", expected)["mentions.txt"]["lines"][:9]:
        assert found(names, line["text"]) == [mention["text"] for mention in line["mentions"]]
        assert all(m["id"] in names.candidates(m["text"]) for m in line["mentions"])


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (
            ["New York", "York", "New York Times"],
            "new  YORK timeshare, York",
            ["new  YORK", "York"],
        ),
        (["Ann"], "Anna, Joann, Ann_Lee, Ann™", ["Ann", "Ann"]),
        (["Straße", "Café"], "STRASSE, cafe\u0301, cafe", ["STRASSE", "cafe\u0301"]),
        (["O'Neil"], "O’Neil", ["O’Neil"]),
        (["Marlow"], "Mar\u00adlow", ["Mar\u00adlow"]),
        (["C++", "C"], "C++ and C", ["C++", "C"]),
        (["Mercury (planet)", "《边城》"], "Mercury 和边城", ["Mercury", "边城"]),
        (["云雀X1"], "雲雀 Ｘ１不是云雀X10", ["雲雀 Ｘ１"]),
        (["中国"], "发展中国家和中国", ["中国"]),
        (["华为"], "中华为什么强", []),
        (["陈工"], "陈工程师说陈工来了", ["陈工"]),
        (["陈堃远"], "陈堃远在北京", ["陈堃远"]),
        (["...", "a"], "a ... b", ["a"]),
    ],
)
def test_the_longest_name_that_respects_word_boundaries(names, text, expected):
    assert found(names, text) == expected


words = st.lists(st.sampled_from(["a", "ab", "b", "&", "é"]), min_size=1, max_size=3)


@given(st.lists(words, max_size=6), st.lists(words, max_size=2), st.lists(words, max_size=5))
def test_finding_names_agrees_with_trying_every_stretch(known, learnt, pieces):
    text, expected, first = [word for piece in pieces for word in piece], [], 0
    while first < len(text):
        ends = [n for n in range(first, len(text) + 1) if text[first:n] in known + learnt]
        expected += [(first, end, " ".join(text[first:end])) for end in ends[-1:]]
        first = max(ends, default=first + 1)
    names, more = (Names({" ".join(name): [] for name in own}) for own in (known, learnt))
    assert list(names.find(text, more)) == expected


@given(st.text(max_size=30))
def test_tokens_slice_the_text_into_their_own_keys(text):
    tokens = tokenize(text)
    pieces = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert [name_key(piece) for piece in pieces] == tokens.words
    assert name_key(text) == " ".join(tokens.words)


@given(st.text("aZé ß1Ω", max_size=12))
def test_case_width_and_composition_do_not_matter(name):
    wide = "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in name)
    spellings = (name, name.upper(), wide, unicodedata.normalize("NFD", name))
    assert len(set(map(name_key, spellings))) == 1


def test_candidates_owe_nothing_to_the_order_of_rows_or_ids():
    entities = [Entity(f"{name}.{sense}", str(name)) for name in range(300) for sense in (1, 2)]
    table = Names.of(entities).table
    assert table == Names.of(entities[::-1]).table
    assert 120 < sum(ids[0].endswith(".1") for ids in table.values()) < 180
