import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicloom.errors import UserError
from topicloom.readers.summaries import read_summarised

TURNS = [("Zoë", 'Lunch at 12:30, at "Mario\'s"?'), ("Ben", "Yes; see you"), ("Zoë", "Good")]
LINES = [f"{speaker}: {text}" for speaker, text in TURNS]
CHAT = "\n".join(LINES)
SUMMARY = "Zoë and Ben meet for lunch."


def line(**record):
    return json.dumps({"dialogue": CHAT, "summary": SUMMARY} | record) + "\n"


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_summarised(tmp_path / name)


def spoken(dialogue):
    return [(turn.speaker, turn.text) for turn in dialogue.turns]


FORMS = {
    "plain.jsonl": line(),
    "windows.jsonl": line(dialogue="\r\n".join(LINES)).encode("utf-16"),
    "array.json": json.dumps([{"Summary": SUMMARY, "DIALOG": CHAT, "topic": 1}], indent=2),
    "lines.jsonl": line(dialogue=LINES),
    "pairs.jsonl": line(dialogue=TURNS),
    "objects.jsonl": line(dialogue=[{"Role": name, "content": text} for name, text in TURNS]),
    "stamped.jsonl": line(dialogue="\n".join(f"[1/2/24, 10:00] {each}" for each in LINES)),
    "plain.csv": table(["dialogue", "summary"], [CHAT, SUMMARY]),
    "excel.csv": table(["Chats"], [], ["Summary ", "Dialogue"], [SUMMARY, CHAT], delimiter=";"),
    "pandas.csv": table(["", "dialogue", "summary"], [0, LINES, SUMMARY]),
    "escaped.tsv": table(["dialogue", "summary"], ["\\n".join(LINES), SUMMARY], delimiter="\t"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_dialogue(tmp_path, name):
    [dialogue] = read(tmp_path, name, FORMS[name])
    assert spoken(dialogue) == TURNS
    assert dialogue.summaries == [SUMMARY]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Our chats"], ["ID", "Dialogue", "Summary"], [7, CHAT, SUMMARY]):
        book.active.append(row)
    book.save(tmp_path / "chats.xlsx")
    [dialogue] = read_summarised(tmp_path / "chats.xlsx")
    assert (dialogue.id, spoken(dialogue), dialogue.summaries) == ("7", TURNS, [SUMMARY])


def test_ids_and_several_references(tmp_path):
    numbered = json.dumps({"fname": "x", "dialogue": CHAT, "summary1": "A.", "summary2": "B."})
    first, second = read(tmp_path, "a.jsonl", f"{numbered}\n\n{line(summary=['A.', 'B.'])}")
    assert (first.id, second.id) == ("x", f"{tmp_path / 'a.jsonl'}:3")
    assert first.summaries == second.summaries == ["A.", "B."]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("Ann: call me", [("Ann", "call me")]),
        ("no names here", [("", "no names here")]),
        (
            "Friday\nAnn: a\nb\nBo: c\nAnn: d",
            [("", "Friday"), ("Ann", "a\nb"), ("Bo", "c"), ("Ann", "d")],
        ),
    ],
)
def test_text_that_is_hardly_a_chat_is_kept(tmp_path, text, turns):
    assert spoken(*read(tmp_path, "a.jsonl", line(dialogue=text))) == turns


def test_an_empty_dialogue_is_left_out_and_named(tmp_path, caplog):
    assert len(read(tmp_path, "a.jsonl", line() + line(dialogue=""))) == 1
    assert "a.jsonl:2: this dialogue is empty" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", line() + '{"dialogue": "A: b"}', r"a.jsonl:2: there is no 'summary'"),
        ("a.jsonl", line() + line(summary=None), "a.jsonl:2: this dialogue's summary is empty"),
        ("a.jsonl", line() + line()[:30], "a.jsonl:2: not valid JSON"),
        ("a.jsonl", line(summary={"a": 1}), "a.jsonl:1: a summary must be text"),
        ("a.jsonl", line(dialogue=[{"who": "A"}]), "a.jsonl:1: a turn must be"),
        ("a.jsonl", line(chat=CHAT), "a.jsonl:1: two keys or columns"),
        ("a.jsonl", "", "a.jsonl: there are no dialogues"),
        ("a.csv", "text,summary\nA: b,c", r"a.csv:1: there is no 'dialogue' \(found: 'text'"),
        ("a.csv", "dialogue,summary\nA: b, c,d", "a.csv:2: this row has more cells"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a readable .xlsx"),
    ],
)
def test_bad_input_is_named_with_its_line(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, name, content)


def test_a_folder_is_read_whole_unless_it_mixes_training_and_test_data(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(UserError, match="no JSON Lines"):
        read_summarised(tmp_path)
    for name in ("latest.jsonl", "train.JSON", "._train.json", "~$a.xlsx", "README.txt"):
        (tmp_path / name).write_text(line(id=name))
    assert [each.id for each in read_summarised(tmp_path)] == ["latest.jsonl", "train.JSON"]
    (tmp_path / "test.json").write_text(line())
    with pytest.raises(UserError, match=r"train\.JSON and test\.json, which must not be mixed"):
        read_summarised(tmp_path)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["Ann: ", "Bo: ", "Note: ", "\n", "\r\n", " ", "x!", "7:40"])))
def test_no_word_of_a_dialogue_is_lost(tmp_path_factory, parts):
    text = "x! " + "".join(parts)
    [dialogue] = read(tmp_path_factory.getbasetemp(), "any.jsonl", line(dialogue=text))
    assert str(spoken(dialogue)).count("x") == text.count("x")
