"""Every network of the `paper` preset takes one training step at its real size, and no step makes
the host wait for a GPU. Only batches are smaller, and pretrained weights are random."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import planted
import psutil
import pytest
import torch
import transformers
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import BartConfig, BertConfig
from transformers.initialization import no_init_weights

from topicloom.config import load_config
from topicloom.documents import Link, Turn
from topicloom.encoders import pretrained
from topicloom.encoders.base import open_encoder
from topicloom.encoders.vocabulary import RESERVED, Vocabulary
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.preparing import prepare
from topicloom.linking.matchers.matcher import Matcher
from topicloom.linking.settings import MODELS
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import train_network
from topicloom.summarization import fitting
from topicloom.summarization.discourse.settings import RELATIONS
from topicloom.summarization.model import Model
from topicloom.summarization.network import Network
from topicloom.summarization.structures import Structure, Triple
from topicloom.training.loop import Trainer
from topicloom.workflow.planning import Planner

CPU = torch.device("cpu")
GIVEN = {"path": "."}  # as if the corpora that need a licence were here
CONFIG = load_config(
    {"preset": "paper", "corpora": dict.fromkeys(("section_zh", "rst_dt", "rules"), GIVEN)}
)
MINILM = dict(hidden_size=384, intermediate_size=1536)
LARGE = dict(hidden_size=1024, intermediate_size=4096, num_hidden_layers=24, num_attention_heads=16)
BART = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 6), ("attention_heads", 12), ("ffn_dim", 3072))
}
SHAPES = {
    "bert-base-uncased": BertConfig(),
    "bert-base-cased": BertConfig(vocab_size=28996),
    "bert-base-chinese": BertConfig(vocab_size=21128),
    "bert-base-multilingual-cased": BertConfig(vocab_size=119547),
    "bert-large-uncased": BertConfig(**LARGE),
    "paraphrase-multilingual-MiniLM-L12-v2": BertConfig(vocab_size=250037, **MINILM),
    "bart-base": BartConfig(d_model=768, **BART),
}
# What these give, or its shape, depends on values that are on the GPU.
WAITING = {"_local_scalar_dense", "nonzero", "masked_select", "equal", "_unique2", "bincount"}


def distinct(cases):
    """The first name of each configuration."""
    first = {}
    for name, configuration in cases:
        first.setdefault(json.dumps(configuration, default=lambda own: own.model_dump()), name)
    return list(first.values())


def encoders_of(recipe):
    return {
        role: CONFIG.encoders[name].model_dump(exclude={"source"})
        for role, name in recipe.encoders.items()
    }


RUNS = {name: run.recipe for name, run in Planner(CONFIG).runs.items() if run.recipe.trained}
SEGMENTERS = distinct(
    (name, [own.architecture, own.settings, encoders_of(own)]) for name, own in RUNS.items()
)
LINKING = CONFIG.linking
MATCHERS = distinct(
    ((name, encoder), [name, encoder])
    for corpus in map(LINKING.corpora.get, LINKING.run)
    for name in filter(None, map(MODELS.get, corpus.models))
    for encoder in [LINKING.matcher.encoders[corpus.language]]
)


class NoWaiting(TorchDispatchMode):
    recent = ()

    def __torch_dispatch__(self, operation, types, arguments=(), named=None):
        name = operation.overloadpacket.__name__
        drawn_on_the_host = self.recent == ("rand", "lt")  # BART, on whether to drop a layer
        self.recent = (*self.recent[-1:], name)
        indices = arguments[1] if name in ("index", "index_put", "index_put_") else []
        assert name not in WAITING or drawn_on_the_host, name
        assert torch.bool not in [index.dtype for index in indices if index is not None], name
        return operation(*arguments, **named or {})


@pytest.fixture(autouse=True)
def steps(monkeypatch):
    """Each step's loss, and whether it changed the weights."""
    taken, step = [], Trainer._step

    def watched(trainer, batch):
        small = [weights for weights in trainer.trained.values() if weights.numel() < 5000]
        before = [weights.clone() for weights in small]
        with NoWaiting():
            loss = step(trainer, batch)
        taken.append((float(loss), not all(map(torch.equal, before, small, strict=True))))
        return loss

    monkeypatch.setattr(Trainer, "_step", watched)
    yield
    ((loss, changed),) = taken
    assert 0 < loss < 100 and changed


@pytest.fixture(autouse=True)
def real_shapes(monkeypatch, tiny_bert, tiny_bart):
    noise = 0.02 * torch.randn(10_007)  # repeated, since drawing every weight takes seconds

    def config(name, use_safetensors=True, **changes):
        own = SHAPES[name.rpartition("/")[2]]
        return type(own)(**own.to_dict() | changes)

    def model(kind, name, **changes):
        with no_init_weights():
            built = kind.from_config(config(name, **changes))
        built.tie_weights()
        for key, weights in built.named_parameters():
            whole, rest = divmod(weights.numel(), len(noise))
            rows, last = weights.data.view(-1).split([whole * len(noise), rest])
            centre = float(key.lower().endswith(("norm.weight", "layernorm_embedding.weight")))
            rows.view(whole, len(noise)).copy_(noise)
            last.copy_(noise[:rest] + centre)
        return built

    def tokenizer(name):
        return transformers.AutoTokenizer.from_pretrained(
            tiny_bart if "bart" in name else tiny_bert
        )

    loaders = {
        "AutoConfig": config,
        "AutoTokenizer": tokenizer,
        "AutoModel": lambda *a, **k: model(transformers.AutoModel, *a, **k),
        "AutoModelForSeq2SeqLM": lambda *a, **k: model(transformers.AutoModelForSeq2SeqLM, *a, **k),
    }
    library = {name: SimpleNamespace(from_pretrained=load) for name, load in loaders.items()}
    loading = contextmanager(lambda name: (yield SimpleNamespace(**library)))
    monkeypatch.setattr(pretrained, "_loading", loading)


def one_step(settings, block="training", **changes):
    training = getattr(settings, block).model_copy(update={"max_steps": 1, "warmup_steps": 0})
    return settings.model_copy(update={block: training} | changes)


@pytest.fixture(scope="module")
def encoded(tmp_path_factory):
    """An encoder, and its arrays for two short documents and a third to predict."""
    documents = [document.window(2, 10) for document in planted.documents(2, 0)]
    documents.append(documents[0].window(0, 2))
    folder, made = tmp_path_factory.mktemp("words"), {}
    words = [*RESERVED, *(f"w{n}" for n in range(30))]
    vectors = np.random.default_rng(0).normal(size=(len(words), 300)).astype(np.float16)
    Vocabulary(words, np.ones(len(words), int), vectors).save(folder)

    def of(settings):
        if (key := json.dumps(settings)) not in made:
            made[key] = open_encoder(settings, folder).encode([own.units for own in documents])
        return open_encoder(settings, folder), made[key]

    return documents, of


@pytest.mark.parametrize("name", SEGMENTERS)
def test_a_segmenter(name, encoded):
    recipe, (documents, encode) = RUNS[name], encoded
    large = recipe.architecture == "cross_segment"
    if large and psutil.virtual_memory().available < 9e9:
        pytest.skip("BERT-large needs 9 GB to train")
    opened = {role: encode(settings) for role, settings in encoders_of(recipe).items()}
    encoders, arrays = ({role: own[n] for role, own in opened.items()} for n in (0, 1))
    train, dev = (Examples(documents, arrays, positions) for positions in ([0, 1], [2]))
    settings = one_step(recipe.settings, **{"gaps": 1} if large else {})
    model = train_network(recipe.architecture, settings, encoders, train, dev, "cpu")
    assert model.card["training"]["parameters"] > 330e6 * large


@pytest.mark.parametrize(("name", "encoder"), MATCHERS)
def test_a_matcher(name, encoder, tmp_path):
    prepare("sample", None, 0, tmp_path / "corpus")
    data = Data(tmp_path / "corpus")
    settings = one_step(one_step(LINKING.matcher), "recurrent_training")
    questions = [data.questions("train")[0]]
    budget = Matcher(name, encoder, settings, CPU).fit(questions, questions, data.entities, 0)
    assert budget.pairs == 1 + settings.negatives


@pytest.mark.parametrize("system", CONFIG.summarization.systems)
def test_a_summariser(system, monkeypatch):
    monkeypatch.setattr(Network, "suit", lambda *_: None)  # attend as on a GPU
    track = CONFIG.summarization
    model = Model.pretrained(track.model.model_copy(update={"graphs": track.systems[system]}), CPU)
    turns = [Turn("Ann", "Cake?"), Turn("Bo", "I have it.")]
    structure = Structure([Triple(1, "Bo", "has", "cake")], [Link(0, 1, RELATIONS[0])], [0, 1])
    examples = [model.examples(turns, structure, "Bo has cake.")] * 2
    fitting.train_network(model.network, examples, examples[:1], one_step(track.fitting), CPU, 0)
    assert model.network.backbone.num_parameters() == 139_420_416  # as published
