"""The tiers that come with the package, as users meet them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import EXPECTED, FORMS, expecting
from transformers import BertModel

from topicloom import Segmenter, UserError, read
from topicloom.config import load_config
from topicloom.corpora.prepare import prepare
from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented
from topicloom.segmentation.own.decoding import by_length, decode
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.own.model import TorchModel
from topicloom.segmentation.own.settings import CORPORA, TIERS, AccurateSettings
from topicloom.segmentation.own.tables import Fast
from topicloom.training.folders import read_model

ALLOWED_WORDS = {"no_punctuation_3000.txt": 50}


@pytest.fixture(scope="module")
def fast():
    return Segmenter.load()


@pytest.fixture(scope="module", params=SHIPPED)
def tier(request):
    encoder = AccurateSettings().encoder
    if request.param == "accurate" and not try_to_load_from_cache(encoder, "model.safetensors"):
        pytest.skip(f"{encoder} has not been downloaded")
    return Segmenter.load(request.param, "cpu")


@pytest.mark.parametrize("name", expecting("boundaries_char"))
def test_a_text_is_cut_where_its_topic_changes(tier, name):
    (document,) = read(FORMS / name)
    found = [segment.start for segment in tier(document)[1:]]
    expected = EXPECTED[name]["boundaries_char"]
    if name not in ALLOWED_WORDS:
        assert found == expected
    for pair in zip(found, expected, strict=True):
        assert len(document.text[min(pair) : max(pair)].split()) <= ALLOWED_WORDS.get(name, 0)


@pytest.mark.parametrize("name", expecting("boundaries_s"))
def test_a_transcript_in_two_is_cut_where_its_topic_changes(tier, name):
    (document,) = read(FORMS / name)
    assert [tier(document, segments=2)[1].start_s] == EXPECTED[name]["boundaries_s"]


@settings(max_examples=60)
@given(st.lists(st.text(st.characters(), max_size=60), max_size=8).map(". ".join))
def test_any_text_comes_back_whole_with_probabilities(tier, text):
    segments = tier(text)
    assert "".join(segment.text for segment in segments) == (text if text.strip() else "")
    assert all(0 <= segment.score <= 1 for segment in segments)


def test_the_export_agrees_with_the_network_alone_or_in_a_batch(fast):
    names = "one_block.txt", "chinese_no_spaces.txt", "no_punctuation_3000.txt"
    analyses = fast.analyse(read(FORMS / name)[0] for name in names)
    documents = [Segmented("", analysis.units.texts) for analysis in analyses]
    network = TorchModel.load(SHIPPED["fast"], "cpu").predict(documents)
    for one, other in zip(fast.predictor.predict(documents), network, strict=True):
        np.testing.assert_allclose(one.scores, other.scores, atol=0.05)  # 8 bits and bfloat16


def test_the_weights_are_small_and_say_how_they_were_made():
    files = [file for file in SHIPPED["fast"].parent.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 15_000_000
    for tier, folder in SHIPPED.items():
        config = read_model(folder, "segmentation")
        assert config["settings"] == TIERS[tier]().model_dump()
        assert config["card"]["data"] == list(config["card"]["licence"]) == list(CORPORA)


def test_a_saved_tier_is_the_same_model(tier, tmp_path):
    tier.save(tmp_path / "copy")
    text = (FORMS / "one_block.txt").read_text()
    assert Segmenter.load(tmp_path / "copy")(text) == tier(text)


def test_a_model_tuned_from_the_first_accurate_predicts_as_it_did(tiny_bert, tmp_path):
    """The folder and the scores were made by the code that had that design."""
    folder = shutil.copytree(Path(__file__).parent / "adapted_model", tmp_path / "model")
    encoder, rng = BertModel.from_pretrained(tiny_bert), np.random.default_rng(0)
    for _, weights in sorted(encoder.named_parameters()):
        weights.data = torch.tensor(rng.normal(0, 1, weights.shape), dtype=torch.float32)
    encoder.save_pretrained(shutil.copytree(tiny_bert, tmp_path / "encoder"))
    config = json.loads((folder / "config.json").read_text())
    config["settings"]["encoder"] = str(tmp_path / "encoder")
    (folder / "config.json").write_text(json.dumps(config))

    documents = [Segmented("", [f"w{n} w{3 * n} w{n * n % 100}." for n in range(16)])]
    model = Segmenter.load(folder, "cpu").predictor
    (found,) = model.predict(documents)
    percent = [100, 81, 79, 79, 83, 82, 75, 86, 20, 21, 19, 17, 17, 19, 18, 20]
    np.testing.assert_allclose(100 * found.scores, percent, atol=5)  # with or without bfloat16
    assert found.starts == decode(model.logits(documents), documents, 0.6)[0].starts


def test_a_misspelt_tier_is_corrected():
    with pytest.raises(UserError, match="Did you mean 'accurate'"):
        Segmenter.load("acurate")


def test_the_tables_hide_paragraph_breaks():
    units = (FORMS / "one_block.txt").read_text().split(". ")
    bare, marked = Fast(None, 0).predict([Segmented("", units), Segmented("", units, [], [0, 3])])
    np.testing.assert_allclose(bare.scores, marked.scores, atol=1e-5)


@pytest.mark.parametrize(
    "chances, starts",
    [
        ({}, [0]),
        ({10: 0.45, 12: 0.4}, [0, 10]),  # two guesses at one boundary
        ({10: 0.8, 13: 0.7}, [0, 10, 13]),
        ({1: 0.8, 10: 0.8, 11: 0.7, 19: 0.8}, [0, 10]),  # units by themselves
        ({19: 0.95}, [0, 19]),
    ],
)
def test_decoding(chances, starts):
    exact = np.array([chances.get(unit, 0.001) for unit in range(20)])
    logits = np.log(exact / (1 - exact))[:, None].repeat(2, 1)
    assert decode(logits, [Segmented("", [""] * 20)], 0.3)[0].starts == starts


@pytest.mark.parametrize("units, starts", [(20, [0, 10]), (200, [0])])
def test_a_doubtful_cut_is_made_only_where_segments_are_short(units, starts):
    logits = np.full((units, 2), -9.0)
    logits[10] = -0.4  # a chance of 0.4
    assert decode(logits, [Segmented("", [""] * units)], 0.5, by_length)[0].starts == starts


def test_fast_meets_its_figures_on_wiki50(fast, raw_corpus, tmp_path):
    prepare(load_config({}).corpora["wiki50"], raw_corpus("wiki50"), tmp_path / "wiki50", 1)
    found = fast.evaluate(Corpus(tmp_path / "wiki50").split("test")).model
    assert found.pk <= 26 and found.f1 >= 38
