"""The report, and the workflow itself."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topicloom.benchmark.bench import TOPICLOOM, Bench, Inputs
from topicloom.benchmark.calls import draw_report
from topicloom.benchmark.groups.linking import prepared_kb
from topicloom.benchmark.groups.segmenting import labelled_lines
from topicloom.benchmark.scores import Cost, Run
from topicloom.config import WORKFLOW
from topicloom.corpora.dialogues.store import load_split
from topicloom.corpora.store import Corpus
from topicloom.documents import SPLITS
from topicloom.segmentation.scores import RunScores
from topicloom.summarization.transcripts import line
from topicloom.terminal import json_line

_PUBLISHED = WORKFLOW / "results/reference/scores/cpu/segmentation"
_COUNTS = ("windows", "word_windows", "boundaries", "topics")  # hold a number for each document
_DEMO_SECONDS, _IDLE_SECONDS = 600, 3
_FEW_TEXTS, _FEW_DIALOGUES = 50, 4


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


def own_mentions(bench: Bench, corpus: Path) -> None:
    """The same for a user's knowledge base and labelled texts."""
    configs = []
    for size in (_FEW_TEXTS, 10 * _FEW_TEXTS):
        folder = prepared_kb(bench, corpus).parent
        for name in (f"{split}.jsonl" for split in SPLITS):
            lines = (corpus / name).read_bytes().splitlines(keepends=True)
            (folder / name).write_bytes(b"".join(lines[:size]))
        mine = {"path": str(folder), "language": "zh", "models": ["most_frequent", "ours"]}
        configs.append((size, {"corpora": {"mine": mine}, "run": ["mine"]}))
    _track(
        bench, "prepare, train our linker, score it, report", "texts a split", "linking", configs
    )


def own_dialogues(bench: Bench, corpus: Path) -> None:
    """The same for a user's dialogues, through every stage."""
    configs = []
    for size in (_FEW_DIALOGUES, 10 * _FEW_DIALOGUES):
        folder = bench.scratch()
        for split in SPLITS:
            records = (
                {"dialogue": "\n".join(map(line, each.turns)), "summary": each.summaries[0]}
                for each in load_split(corpus, split)[:size]
            )
            (folder / f"{split}.jsonl").write_text("".join(map(json_line, records)), "utf-8")
        mine = {"corpora": {"mine": {"format": "jsonl", "path": str(folder)}}}
        configs.append(
            (size, mine | {"train": ["mine"], "test": ["mine"], "run": ["lead3", "bart", "both"]})
        )
    feature = "prepare, find graphs, train BART and both graphs, score them, report"
    _track(bench, feature, "dialogues a split", "summarization", configs)


def _track(
    bench: Bench, feature: str, unit: str, track: str, configs: Sequence[tuple[int, Any]]
) -> None:
    runs = []
    for size, own in configs:
        config = {"tracks": [track], track: own, "downloads": str(_downloads())}
        settings = bench.file("config.json", json.dumps(config))
        cost = _run(bench, feature, settings.parent, "--configfile", settings.name)
        runs.append(Run(size=size, **dict(cost)))
    bench.record(feature, "workflow", unit, runs=runs)


def _downloads() -> Path:
    return Path(os.environ["HF_HUB_CACHE"]).parent


def demo(bench: Bench) -> None:
    """In an empty folder, with the models that this run has downloaded."""
    folder, downloads = bench.scratch(), _downloads()
    for feature, limit in (("`demo`", _DEMO_SECONDS), ("`demo` with nothing to do", _IDLE_SECONDS)):
        cost = _run(bench, feature, folder, "--config", f"downloads={downloads}")
        bench.record(feature, "workflow", start=cost).wall_limit = limit
