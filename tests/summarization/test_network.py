import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from topicloom.documents import Link, Turn
from topicloom.summarization import graphs
from topicloom.summarization.discourse.settings import RELATIONS
from topicloom.summarization.examples import Example, collate
from topicloom.summarization.fitting import SummaryTask, train_network
from topicloom.summarization.model import Model
from topicloom.summarization.network import Network
from topicloom.summarization.settings import (
    DecodingSettings,
    FittingSettings,
    GraphSettings,
    ModelSettings,
)
from topicloom.summarization.states import States, write_states
from topicloom.summarization.structures import Structure, Triple
from topicloom.training.settings import TrainingSettings

CPU = torch.device("cpu")
EVERY_GRAPH = ["discourse", "action", "topics"]
WORDS = ["Ann", "Bo", "will bring", "the cake", "a very long phrase indeed", "not", "é中"]


def dialogue(seed):
    rng = random.Random(seed)
    turns = [
        Turn(rng.choice(WORDS[:2]), " ".join(rng.choices(WORDS, k=rng.randint(1, 3))))
        for _ in range(rng.randint(1, 6))
    ]
    triples = [Triple(0, *rng.choices(WORDS, k=3)) for _ in range(seed % 4)]
    links = [Link(rng.randrange(n), n, rng.choice(RELATIONS)) for n in range(1, len(turns))]
    return turns, Structure(triples, links, sorted({0, rng.randrange(len(turns))}))


def model_of(folder, source_tokens=800, **graph_settings):
    torch.manual_seed(0)
    settings = ModelSettings(
        backbone=str(folder),
        source_tokens=source_tokens,
        graphs=GraphSettings(**{"kinds": EVERY_GRAPH} | graph_settings),
    )
    model = Model.pretrained(settings, CPU)
    model.network.eval()
    return model


def examples_of(model, count=5):
    return [model.examples(*dialogue(seed), "Ann will come.") for seed in range(count)]


@pytest.mark.parametrize("fusion", ["parallel", "sequential"])
@torch.no_grad()
def test_shut_gates_leave_plain_bart(tiny_bart, fusion):
    model = model_of(tiny_bart, gate=0, fusion=fusion)
    batch, bart = collate(examples_of(model)), model.network.backbone
    plain = bart(**batch["source"], labels=batch["labels"]).logits
    assert torch.equal(model.network(batch), plain)
    written = model.network.generate(batch, DecodingSettings(max_tokens=12))
    search = dict(num_beams=4, max_new_tokens=12, no_repeat_ngram_size=3, early_stopping=True)
    assert torch.equal(written, bart.generate(**batch["source"], **search))
    assert not torch.allclose(model_of(tiny_bart, fusion=fusion).network(batch), plain)


@torch.no_grad()
def test_beams_that_share_the_encoder_find_what_plain_t5_finds():
    torch.manual_seed(0)
    shape = dict(vocab_size=50, d_model=32, d_kv=8, d_ff=64, num_layers=2, num_heads=2)
    t5 = T5ForConditionalGeneration(T5Config(**shape, decoder_start_token_id=0)).eval()
    batch = collate([Example(tuple(range(n + 2, 3 * n + 6))) for n in range(5)])
    written = Network(t5, ModelSettings()).generate(batch, DecodingSettings(max_tokens=12))
    search = dict(num_beams=4, max_new_tokens=12, no_repeat_ngram_size=3, early_stopping=True)
    assert torch.equal(written, t5.generate(**batch["source"], **search))
    assert len(written.unique(dim=0)) > 1


@pytest.mark.parametrize("fusion", ["parallel", "sequential"])
@pytest.mark.parametrize("beams", [1, 3])
@torch.no_grad()
def test_each_dialogue_keeps_its_own_graphs(tiny_bart, fusion, beams):
    """All have the same text, so only their graphs can make their summaries differ."""
    model = model_of(tiny_bart, kinds=["discourse", "action"], gate=150, fusion=fusion)
    turns, structure = dialogue(5)
    examples = [
        model.examples(turns, replace(structure, triples=[Triple(0, word, word * 2, "")]))
        for word in WORDS
    ]

    def written(some):
        ids = model.network.generate(collate(some), DecodingSettings(beams=beams, max_tokens=10))
        return [[token for token in row if token != 1] for row in ids.tolist()]

    together = written(examples)
    assert together == [written([each])[0] for each in examples]
    assert len({tuple(row) for row in together}) > 2


@torch.no_grad()
def test_cached_steps_give_the_logits_of_one_pass(tiny_bart):
    model = model_of(tiny_bart, gate=50)
    batch = collate(examples_of(model))
    greedy = DecodingSettings(beams=1, max_tokens=8, no_repeat_ngram=0)
    labels = model.network.generate(batch, greedy)[:, 1:-1]  # the last token is forced
    best = model.network(batch | {"labels": labels}).argmax(-1)
    assert torch.equal(best[labels != 1], labels[labels != 1])


@torch.no_grad()
def test_padding_changes_nothing(tiny_bart):
    model = model_of(tiny_bart, gate=25)
    examples = examples_of(model)
    for example, logits in zip(examples, model.network(collate(examples)), strict=True):
        torch.testing.assert_close(model.network(collate([example]))[0], logits, atol=1e-4, rtol=0)


def test_empty_graphs_and_turns_past_the_window_are_safe(tiny_bart):
    network = (model := model_of(tiny_bart, source_tokens=12)).network.train()
    dialogues = [[Turn("Ann", "Hi")], [Turn("Ann", "a long first turn"), Turn("Bo", "")]]
    logits = network(collate([model.examples(turns, Structure(), "Hi") for turns in dialogues]))
    logits.sum().backward()
    assert logits.isfinite().all()
    assert all(weights.grad.isfinite().all() for weights in network.graphs.parameters())


def test_a_node_spans_its_own_turn(tiny_bart):
    model = model_of(tiny_bart)
    turns = [Turn("Ann", "Hi </s> é中!"), Turn("", "Yes"), Turn("Bo", "Two\nlines")]
    example = model.examples(turns, Structure(topics=[0, 2]))

    def texts(kind):
        spans = example.graphs[kind].spans.tolist()
        return [model.tokenizer.decode(example.source[a:b]).strip() for a, b in spans]

    assert texts("discourse") == ["Ann: Hi </s> é中!", "Yes", "Bo: Two\nlines"]
    assert texts("topics") == ["Ann: Hi </s> é中!\nYes", "Bo: Two\nlines"]
    assert example.source.count(model.tokenizer.eos_token_id) == 1


def test_action_graph_joins_a_relation_to_its_arguments():
    triples = [Triple(0, "Ann", "baked", "a cake"), Triple(1, "ANN", "left", "")] * 2
    triples.append(Triple(2, "Ann", "left", ""))
    graph = graphs.phrase_graph(triples)
    edges = sorted((graph.phrases[a], graph.phrases[b]) for a, b in graph.edge_index.T.tolist())
    pairs = [("Ann", "baked"), ("baked", "a cake"), ("Ann", "left")]
    loops = [(phrase, phrase) for phrase in ("Ann", "baked", "a cake", "left")]
    assert edges == sorted([*pairs, *(pair[::-1] for pair in pairs), *loops])


@pytest.mark.parametrize(("seed", "kind"), [*itertools.product(range(6), EVERY_GRAPH)])
def test_random_graphs_keep_the_nodes_and_the_number_of_edges(seed, kind):
    turns, structure = dialogue(seed)
    graph = graphs.build_graph(kind, structure, len(turns))
    shuffled = graphs.rewired(graph, np.random.default_rng(seed))
    assert shuffled.validate()
    assert (shuffled.num_nodes, shuffled.num_edges) == (graph.num_nodes, graph.num_edges)
    assert shuffled.has_self_loops()


@torch.no_grad()
def test_cached_states_give_the_same_logits(tiny_bart, tmp_path):
    model = model_of(tiny_bart, gate=25)
    examples = examples_of(model)
    write_states(model.network, examples, CPU, tmp_path / "states")
    batch = collate(examples[1:])
    cached = model.network(batch | States(tmp_path / "states").of(examples[1:]))
    torch.testing.assert_close(cached, model.network(batch), atol=1e-4, rtol=0)


def test_graph_modules_learn_what_only_the_graph_tells(tiny_bart, tmp_path):
    """The text is always the same, and the backbone is frozen."""
    model = model_of(tiny_bart, kinds=["action"], gate=50)
    turns = [Turn("Ann", "I will.")]
    examples = [
        model.examples(turns, Structure([Triple(0, "Ann", verb, "")]), verb[0])
        for verb in ("bakes", "sings")
    ]
    write_states(model.quick, examples, CPU, tmp_path / "states")
    before = model.quick.backbone.lm_head.weight.clone()
    training = TrainingSettings(epochs=80, learning_rate=0.01, evaluations=1)
    fitting = FittingSettings(dropout=0, graph_pace=1, label_smoothing=0, training=training)
    frozen = States(tmp_path / "states")
    history = train_network(model.network, examples, examples, fitting, CPU, 0, frozen=frozen)
    swapped = [replace(examples[n], target=examples[1 - n].target) for n in range(2)]
    misled = SummaryTask(model.network, swapped, swapped, fitting, CPU, frozen).evaluate()
    assert history.dev_curve[-1][1] > misled + 0.3
    assert torch.equal(model.network.backbone.lm_head.weight, before)
