"""The jobs that write the segmentation score files."""

import json
from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.corpora.shards import Shard
from topicloom.corpora.store import Corpus
from topicloom.documents import SPLITS, Segmented
from topicloom.errors import UserError
from topicloom.integrity import reading
from topicloom.provenance import provenance, write_scores
from topicloom.segmentation import metrics
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.scores import (
    Convention,
    CorpusStatistics,
    Example,
    RunScores,
    TestScores,
    Topics,
)
from topicloom.workflow.encoding import read_overlap

_EXAMPLE_SHAPE = 60, 6  # units and segments of a document that is easy to read in a picture


def score_run(
    run: dict[str, Any], tests: dict[str, list[str]], model: Path | None, target: Path
) -> None:
    """`tests` has, for each test set's prepared corpus, the folders of its shards' predictions."""
    card = _card(model) if model else {}
    scores = RunScores(
        provenance=provenance(run["preset"], run["seed"], card.get("hardware", "")),
        model=run["model"],
        train=run["train"],
        convention=run["convention"],
        training=card.get("training"),
        tests={
            name: _score(name, Corpus(corpus), shards, run["convention"], name in run["by_word"])
            for corpus, shards in tests.items()
            for name in [Path(corpus).name]
        },
    )
    write_scores(scores, target)


def _card(model: Path) -> dict[str, Any]:
    with reading(model):
        return json.loads((model / "config.json").read_bytes())["card"]


def _score(
    name: str, corpus: Corpus, shards: list[str], convention: Convention, by_word: bool
) -> TestScores:
    if not corpus.sizes["test"]:
        raise UserError(f"the corpus {name} has no test documents: check its `split`")
    gold: list[Segmented] = []
    starts: list[list[int]] = []
    labelled: list[Topics] = []
    for number, folder in enumerate(map(Path, shards)):
        documents = corpus.split("test", Shard(number, len(shards)))
        own = list(documents if by_word else map(_without_text, documents))
        with reading(folder), np.load(folder / f"{name}.npz") as arrays:
            opens, topics, classes = arrays["opens"], arrays["topics"], arrays["classes"].tolist()
        predictions = [
            Prediction(opens[a:b], np.flatnonzero(opens[a:b]).tolist(), topics[a:b])
            for a, b in pairwise(np.cumsum([0, *(len(document.units) for document in own)]))
        ]
        gold += own
        starts += [prediction.starts for prediction in predictions]
        labelled += [metrics.topics(own, predictions, classes)] if topics.size else []
    shown = _example(gold)
    return TestScores(
        windows=metrics.score(gold, starts, convention),
        boundaries=metrics.boundaries(gold, starts),
        word_windows=metrics.score(gold, starts, convention, by_word=True) if by_word else None,
        topics=_joined(labelled) if labelled else None,
        example=Example(
            units=len(gold[shown].units), gold=gold[shown].starts, predicted=starts[shown]
        ),
    )


def _without_text(document: Segmented) -> Segmented:
    sections = [replace(section, title="") for section in document.sections]
    return Segmented("", [""] * len(document.units), sections)


def _joined(parts: list[Topics]) -> Topics:
    return Topics(
        **{name: [n for part in parts for n in getattr(part, name)] for name in Topics.model_fields}
    )


def _example(gold: Sequence[Segmented]) -> int:
    """Chosen by its shape alone, never by how a model did on it."""
    shapes = np.array([(len(document.units), len(document.sections)) for document in gold])
    return int(np.abs(np.log(shapes / _EXAMPLE_SHAPE)).sum(1).argmin())


def describe_corpus(name: str, corpus: Path, overlap: Path | None, target: Path) -> None:
    store, segments, per_document = Corpus(corpus), array("i"), array("i")
    for document in (document for split in SPLITS for document in store.split(split)):
        segments.extend(end - start for start, end in document.spans)
        per_document.append(len(document.sections))
    lengths, counts = np.array(segments), np.array(per_document)
    statistics = CorpusStatistics(
        corpus=name,
        documents={str(split): size for split, size in store.sizes.items()},
        overlapping=sum(map(len, read_overlap(overlap).values())) if overlap else 0,
        units=lengths.sum(),
        segments=len(lengths),
        segment_length=(lengths.mean().round(3), lengths.std().round(3)),
        segments_per_document=(counts.mean().round(3), counts.std().round(3)),
    )
    write_scores(statistics, target)
