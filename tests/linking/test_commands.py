import json

import pytest
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from topicloom.cli.link import link
from topicloom.cli.linker import evaluate, train
from topicloom.linking import linker


@pytest.fixture(autouse=True)
def tiny_encoder(settings, monkeypatch):
    monkeypatch.setattr(linker, "LinkerSettings", lambda: settings)


def run(command, *arguments, **options):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def test_output_is_input_and_training_data(forms, tmp_path):
    kb, linked = ("--kb", forms / "kb_gbk.csv"), tmp_path / "linked.jsonl"
    run(link, forms / "mentions.txt", *kb, "--format", "jsonl", "-o", linked)
    lines = [json.loads(line) for line in linked.read_text("utf-8").splitlines()]
    assert [line["text"] for line in lines] == (forms / "mentions.txt").read_text(
        "utf-8"
    ).splitlines()
    assert lines[1]["id"] == f"{forms / 'mentions.txt'}:2"
    assert [*lines[1]["mentions"][0]] == ["start", "end", "text", "id", "score", "candidates"]
    assert [own["id"] for own in lines[1]["mentions"][0]["candidates"]] == ["002", "001"]

    assert run(train, linked, *kb, "--out", tmp_path / "model").exit_code == 0
    scores = run(evaluate, linked, *kb, "--model", tmp_path / "model", "--format", "jsonl")
    assert json.loads(scores.stdout)["model"]["accuracy"] == 1
    assert "accuracy on ambiguous mentions" in run(evaluate, linked, *kb).stdout


def test_a_bad_file_is_reported_and_the_rest_are_linked(forms, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_text(
        '{"text": "ab", "mentions": [{"offset": 1, "mention": "a"}]}'
    )
    result = run(
        link,
        bad,
        "-",
        forms / "empty.txt",
        "--kb",
        forms / "kb.xlsx",
        input="Ask Tern & Oak\x1b[2J",
    )
    assert (
        result.exit_code == 1 and "bad.jsonl:1: the mention 'a' is not at offset 1" in result.stderr
    )
    assert "Tern & Oak -> Tern & Oak [008]" in result.stdout and "\x1b" not in result.stdout


def test_the_page_shows_links_in_place_and_text_as_text(tmp_path):
    attack = '"><script>x</script>'
    row = {"id": attack, "name": f"Kestrel ({attack})", "type": attack, "description": attack}
    (kb := tmp_path / "kb.jsonl").write_text(json.dumps(row))
    text = f"{attack} Kestrel Two."
    start = text.index("Kestrel")
    spans = [{"start": start, "end": start + 7}, {"start": start, "end": start + 11}]
    lines = [{"id": attack, "text": text}, {"text": text, "mentions": spans}]
    result = run(link, "-", "--kb", kb, "--format", "html", input="\n".join(map(json.dumps, lines)))
    page = LexborHTMLParser(result.stdout)
    assert not page.css("script") and len(page.css("mark")) == 3 and len(page.css("mark.nil")) == 1
    for note in page.css("mark > small, .card"):
        note.decompose()
    assert [paragraph.text() for paragraph in page.css("article p")] == [text, text]
    assert page.css_first("mark").text() == "Kestrel"
