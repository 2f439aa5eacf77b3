import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from topicloom.cli.main import main

FORMS = Path(__file__).parents[1] / "forms"
CHAT = "Ann: I sold my bike.\nBob: Did you?\n"


def run(*arguments, text=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=text)


def test_text_for_people():
    result = run("graph", "-", text=CHAT)
    assert result.exit_code == 0
    assert "  Ann: I, my, you\n" in result.stdout
    assert "  0  Ann | sold | Ann's bike\n" in result.stdout


@pytest.mark.parametrize(
    "name", ["zoom.vtt", "teams.vtt", "whatsapp_ios.txt", "whisper_nopunct.srt"]
)
def test_json_lines_point_into_what_inspect_shows(name):
    graph, shown = (
        json.loads(run(command, FORMS / name, "--format", "jsonl").stdout)
        for command in ("graph", "inspect")
    )
    turns = [turn["text"] for turn in shown["turns"]] or shown["units"]
    assert list(graph) == ["id", "chains", "triples"]
    assert list(graph["triples"][0]) == ["turn", "subject", "relation", "object"]
    assert graph["chains"]
    for mention in (mention for chain in graph["chains"] for mention in chain):
        assert shown["text"][mention["start"] : mention["end"]] == mention["text"]
        assert mention["text"] in turns[mention["turn"]]


def test_a_failure_is_listed_after_the_other_results():
    chats = {"a": CHAT, "b": "甲: 你明天来吗\n乙: 我不来", "c": CHAT}
    lines = "".join(json.dumps({"id": k, "dialogue": v}) + "\n" for k, v in chats.items())
    result = run("graph", "-", "--format", "jsonl", text=lines)
    assert result.exit_code == 1
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["a", "c"]
    assert result.output.splitlines()[-1].startswith("Error: b: the parser behind the action graph")


def test_what_is_left_out_is_said():
    german = "Ann: Ich habe den Kuchen schon gekauft und bringe ihn morgen mit.\nBob: Thanks!\n"
    result = run("graph", "-", text="Weekly call\n" + CHAT * 3 + german)
    assert result.exit_code == 0
    assert "before the first speaker" in result.stderr
    assert "not in English: 6" in result.stderr


@pytest.mark.parametrize("form", ["text", "jsonl", "html"])
def test_terminal_escapes_are_spelt_out(form):
    result = run("graph", "-", "--format", form, text=CHAT.replace("Ann", "A\x1b[2Jnn"))
    assert "2Jnn" in result.stdout and "\x1b" not in result.stdout


def test_an_earlier_page_outlives_a_failed_run(tmp_path):
    page = tmp_path / "page.html"
    assert run("graph", "-", "--format", "html", "-o", page, text=CHAT).exit_code == 0
    before = page.read_text("utf-8")
    assert "<svg" in before and "http" not in before.replace("http-equiv", "")
    assert run("graph", FORMS / "qq_export.txt", "--format", "html", "-o", page).exit_code == 1
    assert page.read_text("utf-8") == before
