"""Padding a batch to a mould changes no loss and no gradient. Nor, on a GPU, does replaying it."""

from functools import partial

import numpy as np
import planted
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from topicloom.config import load_config
from topicloom.documents import Link, Turn
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.preparing import prepare
from topicloom.linking.matchers.matcher import Matcher, Matching
from topicloom.linking.settings import MatcherSettings
from topicloom.segmentation.catalogue import recipe
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import SegmentationTask
from topicloom.segmentation.models import lukasik
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.summarization.fitting import SummaryTask
from topicloom.summarization.model import Model
from topicloom.summarization.network import Network
from topicloom.summarization.settings import FittingSettings, GraphSettings, ModelSettings
from topicloom.summarization.states import States, write_states
from topicloom.summarization.structures import Structure, Triple
from topicloom.training.devices import choose_device
from topicloom.training.moulds import Moulds
from topicloom.training.replay import Replayer

CONFIG = load_config({"segmentation": {"models": {"bert_bilstm": {"inputs": {"bert": "pieces"}}}}})
SEGMENTERS = [name for name, architecture in ARCHITECTURES.items() if architecture.trained]
SEGMENTERS.remove("commonest_topic")
SEGMENTERS += ["tlt", "ranking_pointwise", "sector_bloom", "sector_headings"]
MATCHERS = ["bert", "text_rnn", "text_rcnn"]
SUMMARISERS = {"bart": [], "graphs": ["discourse", "action", "topics"], "frozen": ["action"]}
EVERY_MODEL = [*SEGMENTERS, *MATCHERS, *SUMMARISERS]


def segmenter(name, folder, tiny_bert):
    own, encoders = recipe(CONFIG, name), planted.encoders(folder, tiny_bert)
    inputs = {role: encoders[encoder] for role, encoder in own.encoders.items()}
    data = Examples.of(planted.documents(30, 0), inputs)
    task = SegmentationTask.begin(own.architecture, own.settings, inputs, data, data, "auto", 0)
    return task.model.network, task


def matcher(name, folder, tiny_bert):
    prepare("sample", None, 0, folder / "corpus")
    data, settings = Data(folder / "corpus"), MatcherSettings(max_tokens=60, recurrent_size=16)
    own, rng = (
        Matcher(name, str(tiny_bert), settings, choose_device("auto")),
        np.random.default_rng(0),
    )
    return own.model, Matching(own, data.questions("train"), [], data.entities, rng)


def summariser(name, folder, tiny_bart):
    settings = ModelSettings(backbone=str(tiny_bart), graphs=GraphSettings(kinds=SUMMARISERS[name]))
    model, examples, states = Model.pretrained(settings, choose_device("auto")), [], None
    for n in range(30):
        turns = [Turn("Ann", "Cake?" * (1 + turn % 3)) for turn in range(2 + n % 4)]
        triples = [Triple(0, "Bo", "has", "a cake"[: 1 + k + n % 3]) for k in range(n % 5)]
        structure = Structure(triples, [Link(0, 1, "Comment")], [0, 1])
        examples.append(model.examples(turns, structure, "Bo has cake."[: 3 + n % 7]))
    if name == "frozen":
        write_states(model.network.to(model.device), examples, model.device, folder / "states")
        states = States(folder / "states")
    return model.network, SummaryTask(
        model.network, examples, [], FittingSettings(training={}), model.device, states
    )


@pytest.fixture
def opened(name, tmp_path, tiny_bert, tiny_bart, monkeypatch):
    """A model's parameters and its task, in float32 and without dropout."""
    monkeypatch.setattr(lukasik, "mixed_precision", lambda device: torch.enable_grad())
    monkeypatch.setattr(Network, "suit", lambda *_: None)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    torch.manual_seed(0)
    if name in SUMMARISERS:
        model, task = summariser(name, tmp_path, tiny_bart)
    else:
        model, task = (matcher if name in MATCHERS else segmenter)(name, tmp_path, tiny_bert)
    for module in model.to(choose_device("auto")).modules():
        module.training = isinstance(module, torch.nn.RNNBase)  # cuDNN has no gradient otherwise
    return [weights for weights in model.parameters() if weights.requires_grad], task


def outcome(parameters, backpropagate):
    for weights in parameters:
        weights.grad = None
    loss = backpropagate().detach()
    return loss, [None if weights.grad is None else weights.grad.clone() for weights in parameters]


def as_usual(task, batch, progress):
    loss = task.loss(batch, progress)
    loss.backward()
    return loss


def batch_of(task, seed, size):
    rng = np.random.default_rng(seed)
    return task.collate(rng.permutation(30)[:size].tolist(), rng)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_padding_to_a_mould_changes_nothing(opened):
    (parameters, task), moulds = opened, Moulds()
    for seed, (size, progress) in enumerate([(1, 0.1), (20, 0.1), (7, 0.9)]):
        batch = batch_of(task, seed, size)
        padded = outcome(
            parameters, partial(as_usual, task, *task.moulded(batch, progress, moulds))
        )
        bare = outcome(parameters, partial(as_usual, task, batch, progress))
        torch.testing.assert_close(padded, bare, atol=1e-4, rtol=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_a_recording_serves_other_batches_and_later_weights(opened):
    (parameters, task), moulds = opened, Moulds()
    replay, replayed = Replayer(task.loss, parameters), 0
    for seed in range(24):
        batch, progress = batch_of(task, seed, [20, 6][seed % 2]), seed / 24
        expected = outcome(parameters, partial(as_usual, task, batch, progress))
        for weights in parameters:
            weights.grad = None
        if (loss := replay(*task.moulded(batch, progress, moulds))) is not None:
            replayed += 1
            found = loss, [weights.grad for weights in parameters]
            torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3)
        for weights, gradient in zip(parameters, expected[1], strict=True):
            if gradient is not None:
                weights.data -= 0.01 * gradient
    assert replayed >= 10


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(1, 500)), max_size=50))
def test_a_mould_holds_its_batch_and_recurs(shapes):
    moulds = Moulds()
    for rows, length in shapes:
        mould = moulds.fit(needs := {"rows": rows, "length": length})
        assert all(need <= mould[axis] for axis, need in needs.items())
        assert mould["rows"] * mould["length"] <= 2 * (rows + 16) * (length + 16)
        assert moulds.fit(needs) == mould
