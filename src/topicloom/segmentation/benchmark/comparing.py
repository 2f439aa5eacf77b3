"""Quality and speed of every tool, in one process."""

import time
from collections.abc import Iterable, Sequence

import numpy as np
from tabulate import tabulate

from topicloom.documents import Segmented
from topicloom.segmentation import measures, metrics
from topicloom.segmentation.benchmark.tools import Tool
from topicloom.segmentation.scores import Example, TestScores

_PASSES, _SECONDS = 10, 3  # a tool goes through the texts until it reaches either


def compare(tools: Iterable[Tool], gold: Sequence[Segmented]) -> str:
    units = sum(len(document.units) for document in gold)
    rows = []
    for tool in tools:
        texts = [tool.separator.join(document.units) for document in gold]
        tool.split(texts[:1])  # loads whatever is loaded lazily
        times: list[tuple[float, float]] = []
        while len(times) < _PASSES and sum(wall for wall, _ in times) < _SECONDS:
            wall, cpu = time.perf_counter(), time.process_time()
            pieces = tool.split(texts)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        starts = list(map(nearest_units, gold, pieces))
        cuts = sum(map(len, starts)) > len(gold)
        rates = [f"{units / best:,.0f}" if cuts else "" for best in np.min(times, axis=0)]
        rows.append([tool.name, *_quality(gold, starts), *rates])
    headers = ["Tool", "Pk", "Boundary F1", "Sentences/s", "Per CPU second"]
    return tabulate(rows, headers, "github", disable_numparse=True)


def nearest_units(document: Segmented, pieces: Sequence[str]) -> list[int]:
    """Where the pieces start, in the corpus's sentences. Tools change spaces, so none count."""

    def starts(texts: Sequence[str]) -> np.ndarray:
        return np.cumsum([0, *(len("".join(text.split())) for text in texts[:-1])])

    return np.unique(np.abs(starts(pieces)[:, None] - starts(document.units)).argmin(1)).tolist()


def _quality(gold: Sequence[Segmented], starts: list[list[int]]) -> list[str]:
    scores = TestScores(
        windows=metrics.score(gold, starts, "koshorek"),
        boundaries=metrics.boundaries(gold, starts),
        example=Example(units=len(gold[0].units), gold=gold[0].starts, predicted=starts[0]),
    )
    estimates = (
        measures.estimate("pk", [scores], "koshorek"),
        measures.estimate("f1", [scores], "koshorek"),
    )
    return [f"{value:.1f} ({low:.1f}–{high:.1f})" for value, low, high in estimates]
