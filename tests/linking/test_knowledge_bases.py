import csv
import io
import json
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicloom.errors import UserError
from topicloom.readers.knowledge_base import Entity, is_knowledge_base, read_entities
from topicloom.readers.mentions import Passage, Span, as_record, read_passages


def read(text, name="kb.csv"):
    return read_entities(text.encode(), name)


@pytest.mark.parametrize(
    "name",
    [
        "kb_clean.jsonl",
        "kb_utf8_bom.csv",
        "kb_gbk.csv",
        "kb_semicolon.csv",
        "kb_title_rows.csv",
        "kb.xlsx",
    ],
)
def test_every_form_gives_the_same_entities(forms, name):
    rows = map(json.loads, (forms / "kb_clean.jsonl").read_text("utf-8").splitlines())
    expected = [Entity(**row | {"aliases": tuple(row["aliases"])}) for row in rows]
    data = (forms / name).read_bytes()
    assert is_knowledge_base(data, name)
    assert read_entities(data, name) == expected


cells = st.text("ab ,;\t\"'\n青", min_size=1, max_size=8).filter(lambda cell: cell == cell.strip())


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.booleans(),
)
def test_what_the_csv_module_writes_reads_back(rows, separator, title):
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows([["Our list"], []] * title + [[" Description", "NAME", "Entity ID"]])
    writer.writerows([description, name, f"0{n}"] for n, (name, description) in enumerate(rows))
    found = [(entity.id, entity.name, entity.description) for entity in read(text.getvalue())]
    assert found == [(f"0{n}", *row) for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("cell", "aliases"),
    [
        ("IBM, Big Blue", ("IBM", "Big Blue")),
        ("Finch, Marlow", ("Finch, Marlow",)),
        ("Acme, Inc.", ("Acme, Inc.",)),
        ("甲，乙", ("甲", "乙")),
        ("a; b|c", ("a; b", "c")),
        ("['a, b', 'c']", ("a, b", "c")),
        ("[]", ()),
    ],
)
def test_aliases_in_one_cell(cell, aliases):
    assert read(f'id,name,aliases,description\n1,Marlow Finch,"{cell}",\n')[0].aliases == aliases


@pytest.mark.parametrize(
    ("cell", "prior"),
    [("0,5", 0.5), ("1,234,567", 1234567), ("1.234,5", 1234.5), ("12%", 0.12), ("", None)],
)
def test_priors_as_spreadsheets_show_them(cell, prior):
    assert read(f"id;name;description;prior\n1;a;;{cell}\n")[0].prior == prior


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'id,name,description\n1,a,"x\ny"\n\n1,b,z\n',
            "kb:5: duplicate id '1', first used on line 2",
        ),
        ("title row\nid,alias,description\n1,a,x\n", "kb:2: there is no 'name' column"),
        ("id,name,descriptoin\n1,a,x\n", "kb:1: there is no 'description' column"),
        ("id,name,name,description\n1,a,b,x\n", "kb:1: there are two 'name' columns"),
        ("id,name,description\n1,a,x, and y\n", "kb:2: this row has more cells"),
        ('id,name,description\n1,a,"x\n2,b,y\n', "kb:2: a cell opens with"),
        ("id,name,description\n,a,x\n", "kb:2: this entity has no 'id'"),
        ("id,name,description,prior\n1,a,x,-1\n", "kb:2: the prior '-1'"),
        (
            "id;name;description;prior\n1;a;x;1,234\n",
            "kb:2: the prior '1,234' can be read two ways",
        ),
        ('{"id": 1, "name": "a", "description": ""}\n{"id": 2', "kb:2: not valid JSON"),
        ('{"id": 1, "name": "\\ud83c", "description": ""}', "kb:1: not valid JSON"),
        ('{"id": 1, "name": ["a"], "description": ""}', "kb:1: 'name' must be text"),
        ('{"subject_id": 1, "subject": "a", "data": [1]}', "kb:1: each item of 'data'"),
        (
            "id;name;description;prior\n1;a;;950\n2;b;;1.200\n",
            "kb:3: the prior '1.200' can be read",
        ),
        ("id,name,description\n", "kb: the knowledge base holds no entities"),
        ("PK\x03\x04 cut short", "kb: this is not a readable .xlsx"),
    ],
)
def test_bad_knowledge_bases_name_the_line(text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read(text, "kb")


def test_a_workbook_shows_ids_as_excel_does():
    book = openpyxl.Workbook()
    book.active.append(["Notes, and no table"])
    sheet = book.create_sheet()
    for row in (["id", "name", "description"], [7, 1984, 2.5], [8.0, "b"]):
        sheet.append(row)
    sheet["A2"].number_format = '"E"000'
    book.save(data := io.BytesIO())
    assert read_entities(data.getvalue(), "kb.xlsx") == [
        Entity("E007", "1984", description="2.5"),
        Entity("8", "b"),
    ]


def test_a_ccks_entity_leads_with_its_gloss():
    data = [
        {"predicate": p, "object": o}
        for p, o in (("作者", "甲"), ("摘要", "长"), ("义项描述", "短"))
    ]
    row = {"subject_id": "1", "subject": "书", "alias": [], "type": ["Work", "Other"], "data": data}
    expected = [Entity("1", "书", (), "Work|Other", "短；长；作者：甲")]
    assert read(json.dumps(row), "kb_data") == read(json.dumps([row], indent=1)) == expected


def test_plain_lines_keep_their_numbers_and_their_spaces():
    assert read_passages(" a\r\n\r\nb\u2028c", "f") == [
        Passage("f:1", " a"),
        Passage("f:3", "b\u2028c"),
    ]
    assert read_passages("a\n", "f") == [Passage("f", "a")]


def test_ccks_lines_and_our_own_read_alike():
    mentions = [
        {"kb_id": " NIL_Work|NIL_Other ", "mention": "甲", "offset": "0"},
        {"kb_id": "NIL", "mention": "乙", "offset": "1"},
        {"kb_id": 7, "mention": "丙", "offset": 2, "candidates": [{"id": "8"}, 7]},
        {"mention": "丁", "offset": "3"},
    ]
    (found,) = read_passages(
        json.dumps({"text_id": 1, "text": "甲乙丙丁", "mention_data": mentions}), "f"
    )
    assert found.spans == (
        Span(0, 1, True, None, ("Work", "Other")),
        Span(1, 2, True),
        Span(2, 3, True, "7", (), ("8", "7")),
        Span(3, 4),
    )
    assert read_passages(json.dumps(as_record(found)), "f") == [found]


@pytest.mark.parametrize(
    ("mention", "message"),
    [
        ({"offset": "1", "mention": "ab"}, "f:2: the mention 'ab' is not at offset 1"),
        ({"start": 2, "end": 9}, "f:2: offsets 2 to 9"),
        ({"start": -1, "end": 2}, "f:2: offsets -1 to 2"),
        ({"start": 0.5, "end": 2}, "f:2: a mention needs"),
        ({"start": 0, "end": 2, "candidates": "x"}, "f:2: 'candidates' must be a list"),
    ],
)
def test_bad_mentions_name_the_line(mention, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read_passages('{"text": ""}\n' + json.dumps({"text": "abc", "mentions": [mention]}), "f")
