"""Segmenting Wiki-50 from raw text, the window metrics, and training and evaluating."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.benchmark.bench import FILE, SEED, Bench, Inputs, Measured, json_lines, release
from topicloom.benchmark.calls import evaluate_segmenter, segment, train_segmenter, window_errors
from topicloom.benchmark.peers import (
    chonkie,
    langchain,
    nltk_errors,
    nltk_texttiling,
    segeval_errors,
)
from topicloom.benchmark.scores import Quality
from topicloom.benchmark.settings import PEER_ENCODER
from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented
from topicloom.segmentation import measures, metrics
from topicloom.segmentation.scores import Example, TestScores

_CHONKIE_THRESHOLDS = (0.2, 0.4, 0.6)  # besides its default
_LONG_TEXT_BYTES = 50_000_000
_SCORED_DOCUMENTS = 10_000
_SEGMENTS, _SEGMENT_UNITS = 6, 8  # on average, about as in Wiki-727K


class _Chunking:
    """Tools that cut the same texts, each scored as well as timed."""

    def __init__(self, bench: Bench, corpus: Path, separator: str = " ") -> None:
        self.bench, self.gold = bench, [*Corpus(corpus).split("test")]
        self.inputs = bench.inputs(
            "texts.jsonl",
            "sentences",
            self.gold,
            lambda part: json_lines([{"text": separator.join(each.units)} for each in part]),
            lambda document: len(document.units),
        )

    def ours(self, model: str) -> Measured:
        self.bench.command(f"segment `{model}`", self.inputs, "segment", FILE, "--model", model)
        return self._scored(f"segment `{model}`", segment, self.inputs, model=model)

    def peer(self, name: str, subject: Callable[..., Any], **options: Any) -> Measured:
        return self._scored(name, subject, self.inputs.large, **options)

    def compare(self, ours: Measured, peer: Measured, target: float) -> None:
        pk = {quality.tool: quality.pk[0] for quality in self.bench.results.qualities}
        answers = f"Pk {pk[ours.timing.feature]:.1f} against {pk[peer.timing.feature]:.1f}"
        self.bench.compare(ours, peer, target, answers)

    def score(self, tool: str, starts: list[list[int]]) -> None:
        first = self.gold[0]
        counts = TestScores(
            windows=metrics.score(self.gold, starts, "koshorek"),
            boundaries=metrics.boundaries(self.gold, starts),
            example=Example(units=len(first.units), gold=first.starts, predicted=starts[0]),
        )
        pk = measures.estimate("pk", [counts], "koshorek")
        f1 = measures.estimate("f1", [counts], "koshorek")
        self.bench.results.qualities.append(Quality(tool=tool, pk=pk, f1=f1))

    def _scored(
        self, name: str, subject: Callable[..., Any], inputs: Inputs, **options: Any
    ) -> Measured:
        measured = self.bench.call(name, subject, inputs, answers=True, **options)
        self.score(name, [*map(nearest_units, self.gold, measured.answers[-1], strict=True)])
        return measured


def nearest_units(document: Segmented, pieces: Sequence[str]) -> list[int]:
    """Where the pieces start, in the corpus's sentences. Tools change spaces, so none count."""

    def starts(texts: Sequence[str]) -> np.ndarray:
        return np.cumsum([0, *(len("".join(text.split())) for text in texts[:-1])])

    return np.unique(np.abs(starts(pieces)[:, None] - starts(document.units)).argmin(1)).tolist()


def fast(bench: Bench, corpus: Path, vectors: Path) -> None:
    name, chunking = f"chonkie {release('chonkie')} SemanticChunker", _Chunking(bench, corpus)
    chunking.score("No boundaries", [[0] for _ in chunking.gold])
    ours = chunking.ours("fast")
    chunking.compare(ours, chunking.peer(name, chonkie, vectors=vectors), 2)
    others = [
        chunking.peer(
            f"chonkie, threshold {threshold}", chonkie, vectors=vectors, threshold=threshold
        )
        for threshold in _CHONKIE_THRESHOLDS
    ]
    chunking.compare(ours, min(others, key=lambda peer: peer.timing.runs[-1].cpu), 2)

    sections = [" ".join(each.units[a:b]) + "\n\n" for each in chunking.gold for a, b in each.spans]
    count = _LONG_TEXT_BYTES * len(sections) // len("".join(sections).encode())
    long = bench.inputs(
        "text.txt", "bytes", [*islice(cycle(sections), count)], "".join, lambda s: len(s.encode())
    )
    bench.command("segment `fast`, one long text", long, "segment", FILE)


def accurate(bench: Bench, corpus: Path) -> None:
    name = f"LangChain {release('langchain-experimental')} SemanticChunker"
    chunking = _Chunking(bench, corpus)
    ours = chunking.ours("accurate")
    chunking.compare(ours, chunking.peer(name, langchain, encoder=PEER_ENCODER), 5)


def texttiling(bench: Bench, corpus: Path) -> None:
    name = f"NLTK {release('nltk')} TextTiling"
    chunking = _Chunking(bench, corpus, "\n\n")  # NLTK cuts only between paragraphs
    chunking.compare(chunking.ours("texttiling"), chunking.peer(name, nltk_texttiling), 10)


def window_metrics(bench: Bench) -> None:
    peers = {
        "koshorek": (f"segeval {release('segeval')}", segeval_errors),
        "nltk": (f"NLTK {release('nltk')} pk and windowdiff", nltk_errors),
    }
    inputs = bench.inputs("cases.jsonl", "documents", segmentations(_SCORED_DOCUMENTS))
    for convention, (name, subject) in peers.items():
        feature = f"Pk and WindowDiff, `{convention}`"
        ours = bench.call(feature, window_errors, inputs, answers=True, convention=convention)
        peer = bench.call(name, subject, inputs.large, answers=True)
        counts = ours.answers[-1]
        values = np.array([counts["pk"], counts["windowdiff"]]) / counts["probes"]
        same = np.isclose(values.T, peer.answers[-1], rtol=0, atol=1e-12).all(1)
        answers = f"the same values for {same.sum():,} of {len(same):,} documents"
        bench.compare(ours, peer, 10, answers, bool(same.all()))


def segmentations(count: int) -> list[dict[str, Any]]:
    """Documents of two segments or more, each with as many boundaries predicted at random."""
    rng, cases = np.random.default_rng(SEED), []
    for segments in 2 + rng.poisson(_SEGMENTS - 2, count):
        *gold, units = (1 + rng.geometric(1 / (_SEGMENT_UNITS - 1), segments)).cumsum().tolist()
        predicted = sorted((1 + rng.choice(units - 1, len(gold), replace=False)).tolist())
        cases.append({"units": units, "gold": [0, *gold], "predicted": [0, *predicted]})
    return cases


def labelled_lines(documents: Sequence[Segmented]) -> str:
    return json_lines(
        [
            {"id": each.id, "segments": [each.units[a:b] for a, b in each.spans]}
            for each in documents
        ]
    )


def segmenter_training(bench: Bench, corpus: Path) -> None:
    gold = [*Corpus(corpus).split("test")]

    def inputs(documents: list[Segmented]) -> Inputs:
        return bench.inputs(
            "data.jsonl", "sentences", documents, labelled_lines, lambda each: len(each.units)
        )

    feature, data = "train segmenter, one epoch", inputs(gold)
    bench.call(feature, train_segmenter, data, epochs=1)
    arguments = "train", "segmenter", FILE, "--epochs", "1", "--out", "model"
    bench.command(f"{feature}, saved", data.without_start, *arguments)
    data = inputs([document for document in gold for _ in range(10)])
    bench.call("evaluate segmenter", evaluate_segmenter, data)
    bench.command("evaluate segmenter", data, "evaluate", "segmenter", FILE)
