"""TextRank, LDA, the graph search, and linking Bible names."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.benchmark.bench import FILE, SEED, Bench, Inputs, json_lines, release
from topicloom.benchmark.calls import (
    evaluate_linker,
    fit_topics,
    index_knowledge_base,
    link,
    records,
    search_graphs,
    text_rank,
    train_linker,
)
from topicloom.benchmark.forms import entity_lines
from topicloom.benchmark.peers import algorithm_1, jieba_text_rank, match_every_pair
from topicloom.benchmark.settings import MATCHER_ENCODER
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.scale import generate
from topicloom.linking.settings import GraphSettings, TopicSettings
from topicloom.readers.knowledge_base import read_entities

_DESCRIPTIONS, _INDEXED = 2_000, 40_000
_GRAPHS = {8: 200, 12: 20}  # by their ambiguous mentions
_LONG_GRAPH = 2_000
_TRAINING_TEXTS = 2_000


def generated_kb(bench: Bench, entities: int) -> Path:
    generate(kb := bench.scratch() / "kb.json", entities, SEED)
    return kb


def prepared_kb(bench: Bench, corpus: Path) -> Path:
    """A prepared corpus's knowledge base as a user's file, in a folder of its own."""
    return bench.file("kb.jsonl", json_lines([*map(asdict, Data(corpus).entities.values())]))


def keywords(bench: Bench, corpus: Path) -> None:
    count, peer_name = TopicSettings().keywords, f"jieba {release('jieba')} textrank"
    bases = {
        "Bible names": prepared_kb(bench, corpus),
        "generated": generated_kb(bench, _DESCRIPTIONS),
    }
    for label, kb in bases.items():
        entities = read_entities(kb.read_bytes(), kb.name)
        inputs = bench.inputs("kb.jsonl", "entities", entities, entity_lines, least=200)
        ours = bench.call(f"TextRank, {label}", text_rank, inputs, answers=True, count=count)
        peer = bench.call(
            f"{peer_name}, {label}", jieba_text_rank, inputs.large, answers=True, count=count
        )
        found, others = ours.answers[-1], peer.answers[-1]
        shared = sum(len({*own} & {*other}) for own, other in zip(found, others, strict=True))
        answers = (
            f"other word classes; {shared / sum(map(len, others)):.0%} of its keywords are ours"
        )
        bench.compare(ours, peer, 3, answers)
        bench.call(
            f"LDA, {label}", fit_topics, bench.inputs("a.jsonl", "entities", found, least=20)
        )


def random_mentions(count: int, rng: np.random.Generator) -> list[Any]:
    """For each: its candidates' match scores, and their topic vectors."""
    shape = count, GraphSettings().top
    vectors = rng.dirichlet([0.05] * TopicSettings().topics, shape)
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    return [*zip(rng.random(shape).tolist(), vectors.tolist(), strict=True)]


def graph_search(bench: Bench) -> None:
    rng = np.random.default_rng(SEED)
    for mentions, count in _GRAPHS.items():
        graphs = [random_mentions(mentions, rng) for _ in range(count)]
        inputs = bench.inputs("graphs.jsonl", "graphs", graphs)
        ours = bench.call(f"graph search, {mentions} mentions", search_graphs, inputs, answers=True)
        peer = bench.call(
            f"Algorithm 1 as printed, {mentions} mentions",
            algorithm_1,
            inputs.small.without_start,
            answers=True,
        )
        same = np.isclose(ours.answers[0], peer.answers[0], rtol=0, atol=1e-9)
        answers = f"the same maxWeight for {same.sum():,} of {same.size:,} candidates"
        bench.compare(ours, peer, 50, answers, bool(same.all()))
    mentions_of_one = random_mentions(_LONG_GRAPH, rng)
    inputs = bench.inputs("graph.jsonl", "mentions", mentions_of_one, lambda m: json_lines([m]))
    bench.call("graph search, one long text", search_graphs, inputs)


def indexing(bench: Bench) -> None:
    lines = generated_kb(bench, _INDEXED).read_bytes().splitlines(keepends=True)
    inputs = bench.inputs("kb.json", "entities", lines, b"".join, least=100)
    bench.call("index a knowledge base", index_knowledge_base, inputs)


def linking(bench: Bench, corpus: Path) -> None:
    def inputs(texts: Sequence[dict[str, Any]]) -> Inputs:
        return bench.inputs("texts.jsonl", "mentions", texts, size=lambda t: len(t["mentions"]))

    kb, model = prepared_kb(bench, corpus), bench.scratch() / "model"
    texts = records(corpus / "test.jsonl")
    test, train = inputs(texts), inputs(records(corpus / "train.jsonl")[:_TRAINING_TEXTS])
    bench.call("train linker", train_linker, train.without_start, kb=kb, out=model)
    arguments = "train", "linker", FILE, "--kb", kb, "--out", "model"
    bench.command("train linker", train.without_start, *arguments)

    peer = bench.call(
        "the paper's matcher on every pair",
        match_every_pair,
        test.small,
        kb=kb,
        encoder=MATCHER_ENCODER,
    )
    gold = np.array([mention["id"] for text in texts for mention in text["mentions"]])
    for label, folder in {"no labels": None, "trained": model}.items():
        ours = bench.call(f"link, {label}", link, test, answers=True, kb=kb, model=folder)
        bench.compare(ours, peer, 20, f"{np.mean(gold == ours.answers[-1]):.1%} of ours are right")
        options = ("--model", folder) if folder else ()
        bench.command(f"link, {label}", test, "link", FILE, "--kb", kb, *options)

    bench.call("evaluate linker", evaluate_linker, test, kb=kb, model=model)
    bench.command("evaluate linker", test, "evaluate", "linker", FILE, "--kb", kb, "--model", model)
