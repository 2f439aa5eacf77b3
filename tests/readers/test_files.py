import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import FORMS

from topicloom import UserError, read
from topicloom.readers import source
from topicloom.readers.files import parse
from topicloom.readers.mentions import passages_in, table_passages
from topicloom.readers.text import decode
from topicloom.readers.units import split_units


def one(text, name="a.txt"):
    (document,) = parse(text, name)
    return document


def turns(text, name="a.txt"):
    return [(turn.speaker, turn.text) for turn in one(text, name).turns]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Lily林 2025/03/04 14:05", "utf-8"),  # also valid GBK
        ("ÄÖÜäöü ░▒▓ ™©®", "utf-8"),
        ("Jördis holt den Schlüssel – später.", "cp1252"),
        ("周六的读书会改到哪里？\r\n改到三楼。", "gbk"),
        ("周小满 2025/03/04 11:59", "gbk"),
        ("plain", "utf-8-sig"),
        ("你好", "utf-16"),
        ("週六的讀書會改到哪裡？改到三樓會議室。", "big5"),
        ("明日の会議は十時からです。資料は共有フォルダにあります。", "shift_jis"),
        ("내일 회의는 열 시에 시작합니다.", "euc_kr"),
        ("Привет, как дела? Всё хорошо.", "cp1251"),
        ("Dziękuję, sprawdzę budżet. Spotkanie zacznie się jutro.", "cp1250"),
        ("Jördis holt später den Schlüssel für die große Tür.", "mac_roman"),
    ],
)
def test_encodings(text, encoding):
    assert decode(text.encode(encoding), "a") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "a") == text


def test_an_encoding_may_be_named():
    data = "Привет, как дела? Всё хорошо.".encode("koi8-r")
    assert decode(data, "a", "koi8-r").startswith("Привет")
    with pytest.raises(UserError, match="a:2: this is not utf-8"):
        decode(b"fine\n" + data, "a", "utf-8")


def test_damaged_utf8_is_not_taken_for_another_encoding():
    with pytest.raises(UserError, match="a:2: this line is damaged"):
        decode("Grüße aus Köln\nan Jördis und Zoë".encode()[:-1], "a")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"%PDF-1.4 plain letters", "a PDF"),
        ("a.docx", b"PK\x03\x04\x14\x00", "Word document"),
        ("a.txt", b"{\\rtf1 Hello}", "RTF"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.csv", b"a,b\n1,2\n", "CSV"),
        ("a.txt", b'<?xml version="1.0"?><tt></tt>', "XML"),
        ("a.ass", b"[Script Info]\nTitle: x", "SubStation"),
        ("a.json", b'{"name": "x"}', "JSON other than"),
        ("a.json", b"[]", "holds no object"),
        ("a.json", b"[1, 2]", "JSON other than"),
        ("a.txt", b'[\n {"name": "x"}\n]', "JSON other than"),
        ("a.json", b'{\n"segments": [', "a.json:1: not valid JSON (Expecting value: line 2"),
        ("a.json", b'{"a":' * 100_000, "too deep"),
        ("a.json", b'{"segments": [{"end": "x", "text": "a"}]}', "segment 1 needs"),
        ("a.json", b'{"segments": [{"start": 0, "end": NaN, "text": "a"}]}', "segment 1 needs"),
        ("a.jsonl", b'{"text": "a"}\n\n{"text": 3}', "a.jsonl:3:"),
        ("a.jsonl", b'{"text": "a"}\n{"body": "b"}', "a.jsonl:2:"),
        ("a.jsonl", b'{"text": "a"}\n{"text"', "a.jsonl:2: not valid JSON"),
        ("a.vtt", b"WEBVTT\n\n00:01.000 --> 00:02.000\na\n\n00:0x.000 --> 9\nb", "a.vtt:6:"),
        ("a.vtt", b"Just words.", "a.vtt:1: a cue needs"),
        ("a.html", b"<div>" * 6000, "nested deeper"),
        ("a.srt", b"Just words.", "a.srt:1:"),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\na\n\n2\n00:00:0x --> 3\nb\n", "a.srt:6:"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=re.escape(message)) as caught:
        read(tmp_path / name)
    assert name in str(caught.value)


def test_size_limit(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 25)
    with pytest.raises(UserError, match="larger than the limit"):
        read(FORMS / "one_sentence.txt")


def test_json_lines():
    lines = [
        {"id": 7, "text": "One\u2028line. Two."},
        {"sentences": ["Kept. As given", "", "b"]},
        {"segments": [["a"], ["b", "c"]]},
    ]
    documents = parse("\n".join(json.dumps(line, ensure_ascii=False) for line in lines), "-")
    assert [document.id for document in documents] == ["7", "-:2", "-:3"]
    assert [d.text for d in documents] == [lines[0]["text"], "Kept. As given\n\nb", "a\nb\nc"]
    assert split_units(documents[1]).texts == ["Kept. As given", "b"]
    assert one('{"text": "Alone."}', "a.jsonl").id == "a.jsonl"


def test_a_json_array_holds_documents_with_ids_of_their_own():
    documents = parse('[{"text": "One."}, {"text": "Two."}]', "a.json")
    assert [(each.id, each.text) for each in documents] == [
        ("a.json:1", "One."),
        ("a.json:2", "Two."),
    ]


def test_a_json_array_of_turns_is_one_conversation():
    said = [{"role": "user", "content": "Tea?"}, {"speaker": "Bob", "text": "Yes."}]
    for value in (said, {"dialogue": said}, {"dialogue": [["user", "Tea?"], "Bob: Yes."]}):
        assert turns(json.dumps(value)) == [("user", "Tea?"), ("Bob", "Yes.")]


def test_texts_to_link_may_be_a_table(tmp_path):
    (file := tmp_path / "a.csv").write_text("News\n\nID;Date;Title\n7;May;Tea, hot\n8;May;\n;;Jam")
    assert [(one.id, one.text) for one in table_passages(str(file))] == [
        ("7", "Tea, hot"),
        (f"{file}:6", "Jam"),
    ]
    file.write_text("Tea\nJam")
    with pytest.raises(UserError, match="a column headed 'text' or 'title'"):
        table_passages(str(file))


def test_a_folder_is_read_without_hidden_and_lock_files(tmp_path):
    for name in ("b.txt", "a/c.txt", ".git/config", "~$kb.xlsx", "a/.DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [passage.text for passage in passages_in(tmp_path)] == ["a/c.txt", "b.txt"]


def test_html_gives_what_a_reader_sees():
    page = one(
        "<!DOCTYPE html><title>T</title><style>p{}</style><nav><a>Home</a></nav>"
        "<h2>R&amp;D <i>news</i></h2><p>One\n  <b>bold</b>ly.<br>Two<script>x()</script>"
        "<ul><li>a<li>b</ul><pre>if x:\n    y &lt; 1</pre><!-- no -->"
        "<table><tr><th>k<th>v<tr><td>1<td><p>2</p></table>tail<footer>(c)</footer>"
    )
    assert [(block.kind, page.text[block.start : block.end]) for block in page.blocks] == [
        ("heading", "R&D news"),
        ("prose", "One boldly.\nTwo"),
        ("prose", "a\nb"),
        ("code", "if x:\n    y < 1"),
        ("table", "k\tv\n1\t2"),
        ("prose", "tail"),
    ]
    assert [dropped.text for dropped in page.dropped] == ["Home", "(c)"]


def test_html_laid_out_in_tables_or_nested_deeply():
    page = one("<table><tr><td>Menu<td><h1>Title</h1><p>Text.</table>", "a.html")
    assert [block.kind for block in page.blocks] == ["prose", "heading", "prose"]
    assert one("<div>" * 3000 + "Deep.", "a.html").text == "Deep."


def test_markdown_structure():
    text = "---\ntitle: x\n---\nTop\n===\n\nText.\n\n> # quoted\n\n- item\n  ~~~\n  # no\n  ~~~\n"
    kinds = [block.kind for block in one(text, "a.md").blocks]
    assert kinds == ["label", "heading", "prose", "code"]
    assert one("    Indented prose.\n    More of it.\n---\nNext.").kind == "text"


@pytest.mark.parametrize(
    "stamp",
    [
        "04/03/2025, 17:01 - ",
        "2025-03-04, 5:01 p.m. - ",
        "4/3/25 5:01 p.\xa0m. - ",
        "04-03-2025 17:01 - ",
        "4.3.2025 17.01 - ",
        "04.03.25, 5:01 nachm. - ",
        "2025/3/4 晚上7:01 - ",
        "[2025/3/4 下午5:01:02] ",
        "[04.03.25, 17:01:02] ",
        "[5:01 PM, 3/4/2025] ",
    ],
)
def test_whatsapp_locales(stamp):
    said = ["Ana: Hola", "Bo: <Multimedia omitido>", "Bo: <script>", "Bo salió", "Ana: a\nb: c"]
    text = "\n".join(stamp + line for line in said)
    assert turns(text) == [("Ana", "Hola"), ("Bo", "<script>"), ("Ana", "a\nb: c")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann: Hi.\nBob: Hello.",
        "Ann:Hi.\n\n\nBob：Hello.\n",
        "[00:00:01] Ann: Hi.\n[00:00:04] Bob: Hello.",
        "Ann\n2025年03月04日 11:59\nHi.\n\nBob\n2025年03月04日 12:00\nHello.",
        "Ann, [04.03.2025 17:01]\nHi.\n\nBob, [04.03.2025 17:02]\nHello.",
        "Ann: 03-04 14:02:45\nHi.\n\nBob: 03-04 14:02:50\nHello.",
        "2025/3/4 14:02:45 Ann\nHi.\n\n2025/3/4 14:02:50 Bob\nHello.",
    ],
)
def test_other_chat_layouts(text):
    assert turns(text) == [("Ann", "Hi."), ("Bob", "Hello.")]


@pytest.mark.parametrize(
    "text",
    [
        "Note: drain it.\nWarning: it is hot.\nNote: wait.",
        "From: Ann\nTo: Bob\nSubject: Tea\n\nCome at 4.",
        "\n".join(f"Term{number}: what it means." for number in range(12)),
        "2025-03-04 10:00 - went to the shop\n2025-03-04 11:00 - came home",
        "Breakfast 7:30\nEggs and toast.\nLunch 12:30\nSoup.",
        "He said: go.\nShe left.\nIt rained all day.\nThen she wrote: stay.",
        "[1] A citation comes first.\nThen prose.",
        "{name} is a template.",
        "---\nicon: a\ntag: b\n---\ntag: c\nicon: d",
    ],
)
def test_prose_that_resembles_other_forms_is_kept(text):
    assert (one(text).turns, one(text).text) == ([], text)


def test_a_time_inside_a_message_opens_no_turn():
    text = "Ann 2025/03/04 11:59\nMeeting 14:30\nRoom 2\n\nBob 2025/03/04 12:00\nFine."
    assert turns(text) == [("Ann", "Meeting 14:30\nRoom 2"), ("Bob", "Fine.")]
    undated = "Ann  0:03\nHi.\n\nBob  0:09\nSee you at 7:40\n\nAnn  0:12\nBye."
    assert turns(undated) == [("Ann", "Hi."), ("Bob", "See you at 7:40"), ("Ann", "Bye.")]


def test_a_title_above_a_chat_is_kept():
    assert one("Team call\nAnn: Hi.\nBob: Hello.\nAnn: Bye.").text.startswith("Team call\nAnn: ")


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE a\nremark\n\n00:01.000 --> 00:02.500\n<i>a</i> < b\n\n"
        "00:03.000 --> 00:04.000\nc",
        "WEBVTT\n00:01.000 --> 00:02.500\na\n\n&lt; b\n2\n00:03.000 --> 00:04.000\nc\n",
        "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<font color=red>a</font> < b\n \n"
        "2\n00:00:02,500 --> 00:00:03,000\n[Music]\n\n3\n00:00:03.000 --> 00:00:04.000\nc",
        "1\r\r\n0:00:01,000 --> 0:00:02,500\r\r\na < b\r\r\n\r\r\n"
        "2\r\r\n0:00:03,000 --> 0:00:04,000\r\r\nc",
        '[{"start": 1, "end": 2.5, "text": "a < b"}, {"start": "3", "end": 4, "text": " c"}]',
        '{"chunks": [{"timestamp": [1, 2.5], "text": "a < b"},{"timestamp": [3, 4], "text": "c"}]}',
        '{"transcription": [{"offsets": {"from": 1000, "to": 2500}, "text": "a < b"},\n'
        '{"offsets": {"from": 3000, "to": 4000}, "text": "c"}]}',
    ],
)
def test_timed_forms(text):
    document = one(text, "-")
    assert document.text == "a < b c"
    assert [(cue.start_s, cue.end_s) for cue in document.cues] == [(1, 2.5), (3, 4)]


def test_a_line_that_is_really_said_twice_is_kept():
    cues = [f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nGo on.\n" for n in (1, 2)]
    assert one("\n".join(cues), "a.srt").text == "Go on. Go on."


def test_two_voices_in_one_cue():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Ann>Hi.</v>\n<v Bob>Hello."
    assert turns(text) == [("Ann", "Hi."), ("Bob", "Hello.")]


SAMPLES = {
    path.name: path.read_text("utf-8-sig")
    for path in sorted(FORMS.iterdir())
    if path.name.startswith(("w", "qq", "zoom", "teams", "youtube", "markdown"))
}


@given(st.sampled_from(list(SAMPLES)), st.data())
def test_a_damaged_file_is_read_or_refused(name, data):
    text = SAMPLES[name]
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        insert = data.draw(st.text(':\n "<>[]-9,.{', max_size=3))
        text = text[:start] + insert + text[start + data.draw(st.integers(0, 30)) :]
    try:
        document = one(text, name)
    except UserError as error:
        assert str(error).startswith(name)
    else:
        cuts = split_units(document).cuts
        assert cuts == sorted(set(cuts))
        assert bool(cuts) == bool(document.text.strip())
