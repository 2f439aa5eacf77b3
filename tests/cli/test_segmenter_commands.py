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
