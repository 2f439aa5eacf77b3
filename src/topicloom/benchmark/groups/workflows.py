"""The report, and the workflow itself."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from topicloom.benchmark.bench import TOPICLOOM, Bench, Inputs
from topicloom.benchmark.calls import draw_report
from topicloom.benchmark.groups.segmenting import labelled_lines
from topicloom.benchmark.scores import Cost, Run
from topicloom.config import WORKFLOW
from topicloom.corpora.store import Corpus
from topicloom.segmentation.scores import RunScores

_PUBLISHED = WORKFLOW / "results/reference/scores/cpu/segmentation"
_COUNTS = ("windows", "word_windows", "boundaries", "topics")  # hold a number for each document
_DEMO_SECONDS, _IDLE_SECONDS = 600, 3


def _run(bench: Bench, feature: str, folder: Path, *arguments: str) -> Cost:
    cores = "--cores", str(bench.results.cores)
    return bench.cost(feature, [*TOPICLOOM, "run", *cores, *arguments], folder)


def report(bench: Bench) -> None:
    larger = shutil.copytree(_PUBLISHED, bench.scratch() / "scores")
    for file in larger.glob("runs/*.json"):
        file.write_text(json.dumps(json.loads(file.read_bytes(), object_hook=_ten_times)))
    inputs = Inputs("scored documents", None, [(_scored(own), own) for own in (_PUBLISHED, larger)])
    bench.call("report on segmentation", draw_report, inputs, track="segmentation")

    feature = "`figures --config preset=reference`"
    cost = _run(bench, feature, bench.scratch(), "figures", "--config", "preset=reference")
    bench.record(feature, "workflow", start=cost)


def _scored(scores: Path) -> int:
    runs = (RunScores.model_validate_json(file.read_bytes()) for file in scores.glob("runs/*.json"))
    return sum(len(test.windows.probes) for run in runs for test in run.tests.values())


def _ten_times(record: dict[str, Any]) -> dict[str, Any]:
    return record | {
        key: {name: counts * 10 for name, counts in record[key].items()}
        for key in _COUNTS
        if isinstance(record.get(key), dict)
    }


def own_corpus(bench: Bench, corpus: Path) -> None:
    """A table for a user's corpus, from its file to the report."""
    feature = "prepare, train TextSeg, score it and `fast`, report"
    inputs = bench.inputs("mine.jsonl", "documents", Corpus(corpus).split("test"), labelled_lines)
    table = {"title": "Mine", "models": ["textseg", "fast"], "train": ["mine"]}
    runs = []
    for size, file in inputs.files:
        config = {
            "tracks": ["segmentation"],
            "corpora": {"mine": {"format": "jsonl", "path": str(file), "split": [8, 1, 1]}},
            "segmentation": {"run": ["mine"], "tables": {"mine": table}},
        }
        settings = bench.file("config.json", json.dumps(config))
        cost = _run(bench, feature, settings.parent, "--configfile", settings.name)
        runs.append(Run(size=size, **dict(cost)))
    bench.record(feature, "workflow", inputs.unit, runs=runs)


def demo(bench: Bench) -> None:
    """In an empty folder, with the models that this run has downloaded."""
    folder, downloads = bench.scratch(), Path(os.environ["HF_HUB_CACHE"]).parent
    for feature, limit in (("`demo`", _DEMO_SECONDS), ("`demo` with nothing to do", _IDLE_SECONDS)):
        cost = _run(bench, feature, folder, "--config", f"downloads={downloads}")
        bench.record(feature, "workflow", start=cost).wall_limit = limit
