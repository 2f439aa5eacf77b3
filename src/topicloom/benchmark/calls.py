"""Our features, as users call them from Python. See `probe.py` for what each function returns.

Imports are inside the functions, so that each cold start pays for its own alone.
"""

import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

Work = Callable[[], Any]


def records(file: Path) -> list[Any]:
    return [*map(json.loads, file.read_bytes().splitlines())]


@cache
def _segmenter(model: str) -> Any:
    from topicloom.segmentation.segmenter import Segmenter

    return Segmenter.load(model, "cpu")


def segment(file: Path, model: str) -> Work:
    segmenter, texts = _segmenter(model), [record["text"] for record in records(file)]
    return lambda: [[segment.text for segment in found] for found in segmenter(texts)]


def train_segmenter(file: Path, epochs: int) -> Work:
    from topicloom.segmentation.segmenter import Segmenter

    return lambda: Segmenter.train(file, device="cpu", epochs=epochs)


def evaluate_segmenter(file: Path) -> Work:
    segmenter = _segmenter("fast")
    return lambda: segmenter.evaluate(file)


def window_errors(file: Path, convention: Any) -> Work:
    from topicloom.documents import Section, Segmented
    from topicloom.segmentation.metrics import score

    cases = records(file)
    gold = [Segmented("", [""] * case["units"], [*map(Section, case["gold"])]) for case in cases]
    predicted = [case["predicted"] for case in cases]
    return lambda: score(gold, predicted, convention)


def read_document(file: Path) -> Work:
    from topicloom.readers.files import read

    return lambda: read(file)


def read_knowledge_base(file: Path) -> Work:
    from topicloom.readers.knowledge_base import read_entities

    return lambda: read_entities(file.read_bytes(), str(file))


def read_mentions(file: Path) -> Work:
    from topicloom.readers.mentions import passages_in

    return lambda: passages_in(file)


def text_rank(file: Path, count: int) -> Work:
    from topicloom.linking.keywords import Gist
    from topicloom.linking.names import Names

    entities = read_knowledge_base(file)()

    def work() -> list[list[str]]:
        names = Names.of(entities)
        return [Gist.of(entity, names).keywords[:count] for entity in entities]

    return work


def fit_topics(file: Path) -> Work:
    from topicloom.linking.settings import TopicSettings
    from topicloom.linking.topics import TopicModel

    documents, settings = records(file), TopicSettings()
    return lambda: TopicModel.fit(documents, settings.topics, settings.passes, 0).vectors(documents)


def graphs(file: Path) -> list[Any]:
    """For each graph, its mentions' weights and their vectors."""
    import numpy as np

    return [
        [[*map(np.array, part)] for part in zip(*graph, strict=True)] for graph in records(file)
    ]


def search_graphs(file: Path) -> Work:
    from topicloom.linking.graph import max_weights

    found = graphs(file)
    return lambda: [max_weights(*graph) for graph in found]


def index_knowledge_base(file: Path) -> Work:
    from topicloom.linking.linker import Linker

    os.environ["TOPICLOOM_CACHE"] = mkdtemp(dir=".")
    return lambda: Linker.load(kb=file, device="cpu")


@cache
def _loaded_linker(model: str | None, kb: str) -> Any:
    from topicloom.linking.linker import Linker

    linker = Linker.load(model, kb=kb, device="cpu")
    linker.cascade.similarity.load()
    return linker


def _linker(model: str | None, kb: str) -> Any:
    """One that has met none of the entities yet."""
    linker = _loaded_linker(model, kb)
    linker.entities.forget()
    return linker


def link(file: Path, kb: str, model: str | None = None) -> Work:
    linker, texts = _linker(model, kb), records(file)
    return lambda: [mention.id for found in linker(texts) for mention in found]


def train_linker(file: Path, kb: str, out: str) -> Work:
    from topicloom.linking.linker import Linker

    _linker(None, kb)
    return lambda: Linker.train(file, kb=kb, device="cpu").save(out)


def evaluate_linker(file: Path, kb: str, model: str) -> Work:
    linker = _linker(model, kb)
    return lambda: linker.evaluate(file)


def find_actions(file: Path) -> Work:
    from topicloom.summarization.actions import action_graph

    dialogues = [record["dialogue"] for record in records(file)]
    return lambda: action_graph(dialogues)


@cache
def _summarizer(model: str) -> Any:
    from topicloom.summarization.summarizer import Summarizer

    return Summarizer.load(model, "cpu")


def summarize(file: Path, model: str) -> Work:
    summarizer, dialogues = _summarizer(model), [record["dialogue"] for record in records(file)]
    return lambda: summarizer(dialogues)


def train_summarizer(file: Path, model: str, epochs: int) -> Work:
    from topicloom.summarization.summarizer import Summarizer

    return lambda: Summarizer.train(file, model=model, device="cpu", epochs=epochs)


def evaluate_summarizer(file: Path) -> Work:
    summarizer = _summarizer("lead3")
    return lambda: summarizer.evaluate(file)


def read_summaries(file: Path) -> Work:
    from topicloom.readers.summaries import read_summarised

    return lambda: read_summarised(file)


def score_summaries(file: Path) -> Work:
    """Whole dialogues stand for summaries, as the longest that anyone would score."""
    from topicloom.summarization.metrics import rouge

    found = records(file)
    texts, references = [each["dialogue"] for each in found], [[each["summary"]] for each in found]
    return lambda: rouge(texts, references)


def draw_report(scores: Path, track: str) -> Work:
    from topicloom.report.page import write_page
    from topicloom.report.sections import draw_track

    def work() -> None:
        draw_track(track, scores, Path("tables"), Path("figures"), Path("part.json"))
        write_page([Path("part.json")], Path("report.html"), Path("summary.txt"))

    return work
