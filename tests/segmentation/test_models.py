from contextlib import nullcontext
from dataclasses import replace
from functools import cache

import numpy as np
import planted
import pytest
import torch

from topicloom.config import load_config
from topicloom.documents import Segmented
from topicloom.errors import UserError
from topicloom.segmentation import measures, metrics
from topicloom.segmentation.catalogue import recipe
from topicloom.segmentation.examples import Examples, Labels
from topicloom.segmentation.fitting import train_network
from topicloom.segmentation.loading import load_predictor
from topicloom.segmentation.models import lukasik
from topicloom.segmentation.neural import NeuralModel
from topicloom.segmentation.registry import ARCHITECTURES

TRAINING = {"max_steps": 90, "epochs": 99, "batch_tokens": 500, "learning_rate": 0.01}
SMALL = {"max_units": 32, "training": TRAINING}
CHANGES = {
    "attention_cnn": SMALL,
    "cats": SMALL,
    "eduseg": SMALL,
    "sector": SMALL | {"smoothing": 0.7},
    "xing": {"training": TRAINING | {"max_steps": 200}},
    "segbot": {"training": TRAINING | {"max_steps": 150}},
    "bert_bilstm": {"inputs": {"bert": "pieces"}, "training": TRAINING},
    "hierarchical_bert": {"training": TRAINING | {"batch_tokens": 150, "max_steps": 150}},
    "cross_segment": {"left": 2, "right": 2, "training": TRAINING | {"learning_rate": 0.003}},
}
CONFIG = load_config({"segmentation": {"networks": SMALL, "models": CHANGES}})
MODELS = [name for name, architecture in ARCHITECTURES.items() if architecture.trained]
MODELS.remove("commonest_topic")
VARIANTS = ["attention_cnn_plain", "tlt", "ranking_pointwise", "sector_bloom", "sector_headings"]
VARIANTS += ["sector_emd", "xing_basic", "eduseg_no_context", "cue_phrase_no_lexical"]
TRAIN, DEV, TEST = planted.documents(80, 0), planted.documents(12, 1), planted.documents(20, 2)


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, tiny_bert):
    return planted.encoders(tmp_path_factory.mktemp("words"), tiny_bert)


@pytest.fixture(scope="module")
def trained(encoders):
    @cache
    def train(name):
        own = recipe(CONFIG, name)
        inputs = {role: encoders[encoder] for role, encoder in own.encoders.items()}
        data = Examples.of(TRAIN, inputs), Examples.of(DEV, inputs)
        return train_network(own.architecture, own.settings, inputs, *data)

    return train


@pytest.mark.parametrize("name", MODELS + VARIANTS)
def test_learns_the_planted_task(trained, name):
    starts = [prediction.starts for prediction in trained(name).predict(TEST)]
    assert measures.f1(metrics.boundaries(TEST, starts)) > 75  # random gets about 12


@pytest.mark.parametrize("name", ["slstm", "sector", "sector_bloom", "sector_headings"])
def test_labels_the_planted_topics(trained, name):
    model = trained(name)
    topics = metrics.topics(TEST, model.predict(TEST), model.network.labels.topics)
    assert sum(topics.hits) > 0.9 * sum(topics.segments)


@pytest.mark.parametrize("name", MODELS + VARIANTS)
def test_padding_and_batch_order_change_nothing(trained, name, monkeypatch):
    model = trained(name)
    monkeypatch.setattr(lukasik, "mixed_precision", lambda device: nullcontext())
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    lengthy = Segmented("long", [" ".join(["w11"] * 14)] * 30)
    examples = model.encode([*TEST, lengthy])
    together = model.predict_encoded(examples)
    reversed_ = model.predict_encoded(replace(examples, positions=examples.positions[::-1]))[::-1]
    for position in range(0, len(TEST), 4):
        (alone,) = model.predict_encoded(replace(examples, positions=[position]))
        for other in (together[position], reversed_[position]):
            np.testing.assert_allclose(alone.scores, other.scores, atol=1e-4)
            assert alone.starts == other.starts


@pytest.mark.parametrize("name", MODELS)
def test_never_reads_the_labels_and_survives_saving(trained, name, tmp_path):
    model = trained(name)
    model.save(tmp_path / "model")
    bare = [replace(document, sections=[]) for document in TEST]
    loaded = load_predictor(tmp_path / "model").predict(bare)
    for before, after in zip(model.predict(TEST), loaded, strict=True):
        np.testing.assert_allclose(before.scores, after.scores, atol=1e-6)
        assert before.starts == after.starts
    assert {file.suffix for file in (tmp_path / "model").rglob("*.*")} <= {
        ".json",
        ".safetensors",
        ".npz",
    }


@pytest.mark.parametrize("name", MODELS)
def test_reads_documents_of_any_length(trained, name):
    endless = Segmented("endless", [unit for document in TEST for unit in document.units])
    texts = [Segmented("none", []), Segmented("one", ["w1"]), Segmented("odd", ["", "?"]), endless]
    predictions = trained(name).predict(texts)
    for text, prediction in zip(texts, predictions, strict=True):
        assert len(prediction.scores) == len(text.units)
        assert ((prediction.scores >= 0) & (prediction.scores <= 1)).all()
        assert prediction.starts[:1] == [0][: len(text.units)]
    cued = {n for n, unit in enumerate(endless.units) if unit.startswith("w0")}
    assert len(cued & set(predictions[-1].starts)) > len(cued) / 2


def test_the_trivial_labeller_picks_the_commonest_topic(encoders):
    texts = [d for d in TRAIN if "east" in {section.label for section in d.sections}]
    own, inputs = recipe(CONFIG, "commonest_topic"), {"words": encoders["words"]}
    data = Examples.of(texts, inputs)
    model = train_network(own.architecture, own.settings, inputs, data, data)
    for prediction in model.predict(TEST):
        assert prediction.starts == [0]
        assert {model.network.labels.topics[n] for n in prediction.topics.argmax(1)} == {"east"}


def test_cue_mining_finds_the_planted_cue_first(trained, encoders):
    cues = trained("cue_phrase").network.cues
    assert cues[0].tolist() == [*encoders["words"].vocabulary.ids(["w0"]), 0, 0]


def test_ranking_learns_without_boundaries(encoders):
    own, inputs = recipe(CONFIG, "ranking"), {"words": encoders["words"]}
    model = NeuralModel.build("ranking", own.settings, inputs, Labels([], []), "cpu")
    losses = []
    for texts in (TRAIN, [replace(document, sections=[]) for document in TRAIN]):
        batch = model.collate(list(Examples.of(texts, inputs)), np.random.default_rng(0))
        losses.append(model.network.loss(batch, 0.0))
    assert torch.equal(*losses)


def test_sector_says_that_it_needs_labels(encoders):
    with pytest.raises(UserError, match="topic labels"):
        NeuralModel.build(
            "sector", recipe(CONFIG, "sector").settings, encoders, Labels([], []), "cpu"
        )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", MODELS)
def test_a_model_trained_on_a_gpu_predicts_alike_on_the_cpu(trained, name, tmp_path):
    trained(name).save(tmp_path / "model")
    on_cpu = NeuralModel.load(tmp_path / "model", "cpu").predict(TEST)
    pairs = zip(trained(name).predict(TEST), on_cpu, strict=True)
    assert np.mean([gpu.starts == cpu.starts for gpu, cpu in pairs]) >= 0.9
