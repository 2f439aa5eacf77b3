import json
import subprocess
import sys

import pytest
import webvtt
from click.testing import CliRunner
from markdown_it import MarkdownIt
from samples import EXPECTED, FORMS, Scripted
from selectolax.lexbor import LexborHTMLParser

from topicloom import Segmenter
from topicloom.cli.main import main

HOSTILE = (
    "<script>alert(1)</script> &amp; *a* _b_ `c` [x](javascript:y) ![i](z) <img src=x>.\n\n"
    "1. New \x1b[2Jline --> here.\n\n+ plus | pipe\n\n> quote\\"
)


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Segmenter, "load", lambda *_: Segmenter(Scripted()))

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_jsonl_from_standard_input(run):
    result = run("segment", "-", "--format", "jsonl", stdin="Bread rises.\u2028New café.")
    assert lines(result) == [
        {
            "id": "-",
            "segments": [
                dict(
                    start=0, end=13, text="Bread rises.\u2028", keywords=["Bread", "rises"], score=1
                ),
                dict(start=13, end=22, text="New café.", keywords=["café"], score=0.9),
            ],
        }
    ]


def test_a_bad_file_does_not_stop_a_batch(run, tmp_path):
    (tmp_path / "in" / ".git").mkdir(parents=True)
    files = {"a.pdf": "%PDF-1", "b.txt": "", "c.txt": "Fine.", ".git/d": "Hidden."}
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    result = run("segment", "missing.txt", "in", "--format", "jsonl")
    assert result.exit_code == 1
    assert [(line["id"], len(line["segments"])) for line in lines(result)] == [
        ("in/b.txt", 0),
        ("in/c.txt", 1),
    ]
    assert "missing.txt: No such file" in result.stderr
    assert "a.pdf: this is a PDF" in result.stderr


def test_an_impossible_count_fails_only_its_document(run):
    paths = FORMS / "one_sentence.txt", FORMS / "one_block.txt"
    result = run("segment", *paths, "--segments", 3, "--format", "jsonl")
    assert (result.exit_code, [len(line["segments"]) for line in lines(result)]) == (1, [3])
    assert "one_sentence.txt: can't make 3 segments" in result.stderr


def test_output_loses_nothing(run, tmp_path):
    (tmp_path / "a.txt").write_text("Precious.")
    (tmp_path / "link").symlink_to("a.txt")
    for source, target in [("a.txt", "./a.txt"), ("a.txt", "link"), (".", "a.txt")]:
        assert "is an input too" in run("segment", source, "-o", target).stderr
    assert run("segment", "missing", "-o", "a.txt").exit_code == 1
    assert "can't write" in run("segment", "a.txt", "-o", "a.txt/below").stderr
    assert (tmp_path / "a.txt").read_text() == "Precious."
    assert run("segment", "a.txt", "-o", "out.txt").stdout == ""
    assert "Precious." in (tmp_path / "out.txt").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "link", "out.txt"]


def test_chapters(run):
    arguments = "segment", FORMS / "whisper_nopunct.srt", "--segments", 2, "--format"
    first, second = run(*arguments, "chapters").stdout.splitlines()
    assert first.startswith("0:00 Hive") and second.startswith("0:14 Tax")
    track = webvtt.from_string(run(*arguments, "vtt").stdout)
    assert [(cue.start, cue.end) for cue in track] == [
        ("00:00:00.000", "00:00:14.600"),
        ("00:00:14.600", "00:00:27.400"),
    ]
    assert "needs times" in run("segment", "-", "--format", "chapters", stdin="Untimed.").stderr
    assert "one recording" in run(*arguments, "vtt", FORMS / "zoom.vtt").stderr


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_users_text_stays_text_in_a_page(run, form):
    page = run("segment", "-", "--format", form, stdin=HOSTILE).stdout
    body = LexborHTMLParser(page if form == "html" else MarkdownIt().render(page)).body
    assert not body.css("script, img, em, code, blockquote, ul, p a")
    shown = "".join(paragraph.text() for paragraph in body.css("p"))
    assert "".join(shown.split()) == "".join(HOSTILE.replace("\x1b", "\\x1b").split())


@pytest.mark.parametrize("command", ["segment", "inspect"])
@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_no_escape_sequence_reaches_the_terminal(run, command, form):
    shown = run(command, "-", "--format", form, stdin=HOSTILE + "\x9b").stdout
    assert "[2Jline" in shown and not {"\x1b", "\x9b"} & set(shown)


def test_markdown_stays_markdown_unless_it_holds_html(run):
    path = FORMS / "markdown_code_table.md"
    assert run("segment", path, "--format", "markdown").stdout.strip() == path.read_text().strip()
    page = run("segment", "-", "--format", "markdown", stdin="# A\n\n<b onclick=x>B</b>\n").stdout
    assert "<b" not in MarkdownIt().render(page)


def test_inspect(run):
    names = "whatsapp_android_us.txt", "kb_gbk.csv"
    chat, base = lines(run("inspect", *(FORMS / name for name in names), "--format", "jsonl"))
    assert (chat["kind"], chat["turns"]) == ("whatsapp", EXPECTED[names[0]]["turns"])
    assert {"reason": "placeholder", "text": "<Media omitted>", "line": 8} in chat["dropped"]
    assert base["entities"][0]["id"] == "001"
    assert "line 8): <Media omitted>" in run("inspect", FORMS / names[0]).stdout


def test_inspect_knows_a_knowledge_base_in_any_json(run, tmp_path):
    entities = [{"id": "1", "name": "Zoë", "description": "A potter."}]
    (tmp_path / "kb.json").write_text(json.dumps(entities, indent=2), "utf-16")
    assert "1 | Zoë |  |  | A potter." in run("inspect", "kb.json").stdout


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "inspect", "-"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        assert process.communicate(b"Some words.")[1] == b""


def test_no_escape_sequence_reaches_the_terminal_in_a_warning():
    command = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "inspect", "-"]
    entity = json.dumps({"id": 1, "name": "a", "description": "b", "\x1b[2J": 0})
    warned = subprocess.run(command, input=entity, capture_output=True, text=True).stderr
    assert warned == "-:1: the column '\\x1b[2J' is not used\n"


def test_a_page_is_segmented_without_heavy_imports():
    script = """
import sys
from topicloom.cli.main import main
assert not {"numpy", "pydantic"} & sys.modules.keys()
main(["segment", "forms/one_block.txt"], standalone_mode=False)
print({"torch", "pydantic", "gensim", "sklearn", "numba", "pandas", "jieba"} & sys.modules.keys())
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=FORMS.parent, text=True)
    assert output.endswith("set()\n")
