import json
from pathlib import Path

import pytest

from topicloom.documents import Dialogue, Turn
from topicloom.errors import UserError
from topicloom.readers.files import parse, read
from topicloom.readers.units import split_units
from topicloom.summarization.conversations import as_dialogue, foreign_turns, require_english

FORMS = Path(__file__).parents[1] / "forms"
SPOKEN = ["*.vtt", "*.srt", "whisper*.json", "whatsapp*", "wechat*", "qq*", "hard_wrapped*"]


def said(source):
    return [(turn.speaker, turn.text) for turn in as_dialogue(source).turns]


@pytest.mark.parametrize(
    "path", sorted(path for form in SPOKEN for path in FORMS.glob(form)), ids=lambda path: path.name
)
def test_turns_are_those_that_inspect_shows(path):
    (document,) = read(path)
    turns = as_dialogue(document).turns
    assert turns
    assert all(document.text.startswith(turn.text, turn.start) for turn in turns)
    if document.turns:
        assert turns == document.turns
    else:
        assert [" ".join(turn.text.split()) for turn in turns] == split_units(document).texts
        assert {turn.speaker for turn in turns} == {""}
    assert as_dialogue(path.read_bytes().decode()).turns == turns


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("", []),
        ("Ann: I'm late.", [("Ann", "I'm late.")]),
        ("Ann:\nI'm late.\n", [("Ann", "I'm late.")]),
        ("Ann: hi\r\nAnn: there\r\nBob: yo", [("Ann", "hi\nthere"), ("Bob", "yo")]),
        ("It rained. We left.", [("", "It rained."), ("", "We left.")]),
    ],
)
def test_strings(text, turns):
    assert said(text) == turns


@pytest.mark.parametrize(
    "record",
    [
        {"dialogue": "Ann: hi\r\nBob: yo", "summary": "They greet."},
        {"dialogue": ["Ann: hi", "Bob: yo"]},
        {"dialogue": [{"speaker": "Ann", "text": "hi"}, {"speaker": "Bob", "text": "yo"}]},
        {"text": "Ann: hi\nBob: yo"},
        {"sentences": ["Ann: hi", "Bob: yo"]},
    ],
)
def test_json_lines(record):
    (document,) = parse(json.dumps({"id": 7, **record}), "a.jsonl")
    assert (as_dialogue(document).id, said(document)) == ("7", [("Ann", "hi"), ("Bob", "yo")])


@pytest.mark.parametrize("value", [{"a": 1}, [{"speaker": "Ann"}], ["Ann: hi", 3]])
def test_a_damaged_dialogue_names_its_line(value):
    with pytest.raises(UserError, match=r"a\.jsonl:2: a (turn|dialogue)"):
        parse("\n" + json.dumps({"dialogue": value}), "a.jsonl")


def test_other_types_are_refused():
    with pytest.raises(UserError, match="not int"):
        as_dialogue(3)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "lol k",
        "sup? nm u? brb",
        "yo wassup bruh, finna pull up rn fr fr no cap",
        "wanna come 2nite? idk mayb, gotta c",
        "hahahahahahaha xD 😂😂😂 ¯\\_(ツ)_/¯",
        "12:30 555-1234 https://example.com/wo-ist-der-bahnhof",
        "I had 小笼包 with 周小满",
        "Дмитрий Иванов is late",
        "c'est la vie, see you tomorrow",
    ],
)
def test_english_passes(text):
    dialogue = Dialogue("a", [Turn("Łukasz", text), Turn("周小满", "ok")])
    require_english(dialogue, "parsing")
    assert foreign_turns(dialogue) == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("好", "Chinese"),
        ("我们明天 review 一下 pull request 吧", "Chinese"),
        ("Kommst du heute? Ja, um acht.", "German"),
        ("wir haben das Meeting gecancelt, sorry", "German"),
        ("ya voy, llego en 5", "Spanish"),
        ("Tu viens ce soir? Oui", "French"),
        ("こんにちは", "Japanese"),
        ("Tuletko huomenna meille syömään? Kyllä, tulen kuuden jälkeen.", "another language"),
    ],
)
def test_other_languages_are_refused_by_name(text, language):
    with pytest.raises(UserError, match=f"^a: parsing works on English only.* {language}$"):
        require_english(Dialogue("a", [Turn("Ann", text)]), "parsing")


def test_the_greater_part_decides():
    english = Turn("Ann", "We could take the early train and have lunch at the harbour.")
    german = Turn("Bob", "Ich habe den Kuchen schon gekauft und bringe ihn morgen mit.")
    mostly_english = Dialogue("a", [german] * 2 + [english] * 20)
    require_english(mostly_english, "parsing")
    assert foreign_turns(mostly_english) == [0, 1]
    with pytest.raises(UserError, match="German"):
        require_english(Dialogue("a", [english] * 8 + [german] * 20), "parsing")


def test_all_of_samsums_dev_set_is_english(raw_corpus, tmp_path):
    import py7zr

    with py7zr.SevenZipFile(raw_corpus("samsum") / "corpus.7z") as archive:
        archive.extract(tmp_path, ["val.json"])
    records = json.loads((tmp_path / "val.json").read_bytes())
    assert len(records) == 818
    for record in records:
        require_english(as_dialogue(record["dialogue"]), "parsing")
