import json

import pytest
from click.testing import CliRunner
from samples import FORMS

from topicloom import Segmenter
from topicloom.cli.main import main

BREAD = [f"Knead the dough with flour {n} times." for n in range(6)]
BICYCLE = [f"Oil the bicycle chain {n} times." for n in range(6)]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.jsonl"
    orders = [[BREAD, BICYCLE], [BICYCLE[:4], BREAD]] * 6
    path.write_text("".join(json.dumps({"segments": order}) + "\n" for order in orders))
    return path


def test_evaluate_shows_the_baseline_and_the_convention(data):
    arguments = "evaluate", "segmenter", data, "--model", "bayesseg"
    found = json.loads(run(*arguments, "--format", "jsonl").stdout)
    assert (found["documents"], found["model"]["pk"], found["model"]["f1"]) == (12, 0, 100)
    assert found["no_boundaries"]["pk"] > 20
    table = run(*arguments, "--convention", "sector").stdout
    assert "sector convention" in table and "no boundaries" in table


def test_labelled_data_in_a_named_encoding(tmp_path):
    (tmp_path / "a.md").write_text("# A\n\nOne. Two.\n\n# B\n\nThree. Four.", "utf-16-be")
    arguments = "evaluate", "segmenter", tmp_path / "a.md", "--model", "no_boundaries"
    assert "--encoding" in run(*arguments).stderr
    assert "1 documents" in run(*arguments, "--encoding", "utf-16-be").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_labelled_data_as_one_json_array(data, encoding):
    records = [json.loads(line) for line in data.read_text().splitlines()]
    data.with_suffix(".json").write_text(json.dumps(records, indent=1), encoding)
    segmenter = Segmenter.load("no_boundaries")
    assert segmenter.evaluate(data.with_suffix(".json")) == segmenter.evaluate(data)


def test_unlabelled_data_is_refused():
    result = run("evaluate", "segmenter", FORMS / "one_block.txt", "--model", "c99")
    assert result.exit_code == 1 and "no segments are marked" in result.stderr


def test_a_saved_model_gives_the_same_segments(tmp_path):
    text, segmenter = " ".join(BREAD + BICYCLE), Segmenter.load("c99")
    segmenter.save(tmp_path / "model")
    segments = Segmenter.load(tmp_path / "model")(text, segments=2)
    assert segments == segmenter(text, segments=2)
    assert segments[1].text == " ".join(BICYCLE)


def test_training_refuses_a_folder_that_holds_other_files(data):
    result = run("train", "segmenter", data, "--out", data.parent)
    assert result.exit_code == 1 and "choose a new folder" in result.stderr
    assert data.exists()
