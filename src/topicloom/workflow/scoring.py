"""The jobs that write the segmentation score files."""

import json
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from topicloom.corpora.store import Corpus
from topicloom.documents import SPLITS, Segmented
from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.provenance import Provenance, commit, processor
from topicloom.segmentation import metrics
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.scores import (
    Convention,
    CorpusStatistics,
    Example,
    RunScores,
    TestScores,
)

_EXAMPLE_SHAPE = 60, 6  # units and segments of a document that is easy to read in a picture


def score_run(
    run: dict[str, Any], tests: dict[str, tuple[Path, Path]], model: Path | None, target: Path
) -> None:
    """`tests` has each test set's prepared corpus and predictions."""
    card = json.loads((model / "config.json").read_bytes())["card"] if model else {}
    hardware = card.get("hardware") or processor()
    scores = RunScores(
        provenance=Provenance(
            preset=run["preset"], seed=run["seed"], commit=commit(), hardware=hardware
        ),
        model=run["model"],
        train=run["train"],
        convention=run["convention"],
        training=card.get("training"),
        tests={
            name: _score(name, *files, run["convention"], name in run["by_word"])
            for name, files in tests.items()
        },
    )
    _write(scores, target)


def _score(
    name: str, corpus: Path, file: Path, convention: Convention, by_word: bool
) -> TestScores:
    gold = list(Corpus(corpus).split("test"))
    if not gold:
        raise UserError(f"the corpus {name} has no test documents: check its `split`")
    with np.load(file) as arrays:
        opens, topics, classes = arrays["opens"], arrays["topics"], arrays["classes"].tolist()
    spans = pairwise(np.cumsum([0, *(len(document.units) for document in gold)]))
    predictions = [
        Prediction(opens[a:b], np.flatnonzero(opens[a:b]).tolist(), topics[a:b]) for a, b in spans
    ]
    starts = [prediction.starts for prediction in predictions]
    shown = _example(gold)
    return TestScores(
        windows=metrics.score(gold, starts, convention),
        boundaries=metrics.boundaries(gold, starts),
        word_windows=metrics.score(gold, starts, convention, by_word=True) if by_word else None,
        topics=metrics.topics(gold, predictions, classes) if topics.size else None,
        example=Example(
            units=len(gold[shown].units), gold=gold[shown].starts, predicted=starts[shown]
        ),
    )


def _example(gold: Sequence[Segmented]) -> int:
    """Chosen by its shape alone, never by how a model did on it."""
    shapes = np.array([(len(document.units), len(document.sections)) for document in gold])
    return int(np.abs(np.log(shapes / _EXAMPLE_SHAPE)).sum(1).argmin())


def describe_corpus(name: str, corpus: Path, overlap: Path | None, target: Path) -> None:
    splits = {split: Corpus(corpus).split(split) for split in SPLITS}
    per_document = [np.diff([*d.starts, len(d.units)]) for d in chain(*splits.values())]
    lengths, counts = np.concatenate(per_document), np.array([len(own) for own in per_document])
    statistics = CorpusStatistics(
        corpus=name,
        documents={split: len(documents) for split, documents in splits.items()},
        overlapping=sum(map(len, json.loads(overlap.read_bytes()).values())) if overlap else 0,
        units=lengths.sum(),
        segments=len(lengths),
        segment_length=(lengths.mean().round(3), lengths.std().round(3)),
        segments_per_document=(counts.mean().round(3), counts.std().round(3)),
    )
    _write(statistics, target)


def _write(scores: BaseModel, target: Path) -> None:
    with staged(target) as draft:
        draft.write_text(scores.model_dump_json() + "\n", "utf-8")
