import re

import pytest
import yaml

from topicloom.config import WORKFLOW, load_config
from topicloom.errors import UserError
from topicloom.segmentation.catalogue import recipe
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.workflow.planning import Planner

PRESETS = list(yaml.safe_load((WORKFLOW / "config.yaml").read_text("utf-8"))["presets"])


def planned(**overrides):
    return Planner(load_config(overrides))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_plans_every_paper_beside_the_trivial_baselines(preset):
    plan = planned(preset=preset).plan
    assert all(table.models[:2] == ["no_boundaries", "random"] for table in plan.tables.values())
    if preset != "gpu":
        assert {model.architecture for model in plan.models.values()} == set(ARCHITECTURES)


@pytest.mark.parametrize(
    ("overrides", "nearest"),
    [
        ({"prest": "cpu"}, "preset"),
        ({"preset": "CPU"}, "cpu"),
        ({"device": "cdua"}, "cuda"),
        ({"tracks": ["segmentaton"]}, "segmentation"),
        ({"segmentation": {"convension": "nltk"}}, "convention"),
        ({"segmentation": {"convention": "nlkt"}}, "nltk"),
        ({"segmentation": {"only": ["txtseg"]}}, "textseg"),
        ({"segmentation": {"run": ["trasnfer"]}}, "transfer"),
        ({"segmentation": {"models": {"txtseg": {"hidden": 8}}}}, "textseg"),
        ({"segmentation": {"models": {"xing_bsic": {"hidden": 8}}}}, "xing_basic"),
        ({"segmentation": {"models": {"mine": {"like": "segbott"}}}}, "segbot"),
        ({"segmentation": {"models": {"textseg": {"hiden": 8}}}}, "hidden"),
        ({"segmentation": {"networks": {"training": {"epohcs": 1}}}}, "epochs"),
        ({"segmentation": {"models": {"textseg": {"inputs": {"words": "wrds"}}}}}, "words"),
        ({"segmentation": {"per_corpus": {"chio": {}}}}, "choi"),
        ({"segmentation": {"per_corpus": {"fiction": {"networks": {"hiden": 8}}}}}, "hidden"),
        ({"segmentation": {"tables": {"transfer": {"test": ["wiki5"]}}}}, "wiki50"),
        ({"corpora": {"clinicl": {"max_documents": {"test": 5}}}}, "clinical"),
        ({"corpora": {"mine": {"path": ".", "format": "jsnol"}}}, "jsonl"),
        ({"encoders": {"words": {"dimentions": 8}}}, "dimensions"),
        ({"encoders": {"sentenses": {"layers": 1}}}, "sentences"),
    ],
)
def test_a_misspelling_is_refused_with_the_nearest_name(overrides, nearest):
    with pytest.raises(UserError, match=re.escape(f"Did you mean '{nearest}'?")):
        planned(**overrides)


def test_a_corpus_path_that_is_not_there_is_refused():
    with pytest.raises(UserError, match=r"corpora\.mine\.path.*nowhere"):
        planned(corpora={"mine": {"format": "ref", "path": "nowhere"}})


def test_nested_command_line_values_get_their_types():
    # This is how Snakemake passes `--config 'segmentation={...}'`: every leaf is a string.
    training = {"learning_rate": "1e-4", "max_steps": "null"}
    models = {"cats": {"coherence": "false", "hidden": "8", "training": training}}
    settings = recipe(load_config({"segmentation": {"models": models}}), "cats").settings
    assert (settings.coherence, settings.hidden) == (False, 8)
    assert (settings.training.learning_rate, settings.training.max_steps) == (1e-4, None)


def test_variants_inherit_and_corpora_override():
    config = load_config({"preset": "paper", "segmentation": {"models": {"xing": {"hidden": 7}}}})
    basic = recipe(config, "xing_basic", "zhwiki")
    assert (basic.architecture, basic.settings.hidden, basic.settings.window) == ("xing", 7, 0)
    assert basic.encoders == {"words": "words_zh", "bert": "multilingual_sentences"}


def test_a_preset_of_ones_own_builds_on_another():
    config = load_config({"preset": "mine", "presets": {"mine": {"like": "cpu", "seeds": [4]}}})
    assert (config.preset, config.seeds) == ("mine", [4])
    assert config.encoders == load_config({"preset": "cpu"}).encoders


def test_a_corpus_that_needs_registration_is_planned_as_missing(tmp_path):
    plan = planned(preset="paper").plan
    gum, rst = plan.tables["discourse"].columns
    assert gum.runs and not rst.runs
    assert "corpora.rst_dt.path" in plan.corpora["rst_dt"].missing
    given = planned(preset="paper", corpora={"rst_dt": {"path": str(tmp_path)}}).plan
    assert given.tables["discourse"].columns[1].runs["eduseg"] == "eduseg.rst_dt"


def test_choosing_models_leaves_the_training_data_as_it_was():
    whole, one = planned(preset="cpu"), planned(preset="cpu", segmentation={"only": ["textseg"]})
    assert {run.model for run in one.runs.values()} == {"no_boundaries", "random", "textseg"}
    assert one.held_out == whole.held_out
    assert {"wiki50", "wiki727k_sample", "wikipedia300"} <= set(whole.held_out["enwiki"])
