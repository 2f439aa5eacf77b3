"""The score files that a plan names, checked and indexed."""

from collections.abc import Iterable
from pathlib import Path

from topicloom.report.reading import damaged, read_scores
from topicloom.report.tables import Cell
from topicloom.segmentation import measures
from topicloom.segmentation.scores import (
    Column,
    CorpusStatistics,
    Measure,
    Plan,
    PlannedTable,
    RunScores,
    TestScores,
    Timing,
)


class Results:
    """Files left by earlier configs are ignored, and a planned file may be absent."""

    def __init__(self, folder: Path):
        self.plan = plan = read_scores(folder / "plan.json", Plan)
        columns = [column for table in plan.tables.values() for column in table.columns]
        names = dict.fromkeys(name for column in columns for name in column.runs.values())
        self.runs = {
            name: [
                _read_run(path)
                for seed in plan.seeds
                if (path := folder / "runs" / f"{name}.{seed}.json").exists()
            ]
            for name in names
        }
        for name, seeds in self.runs.items():
            _check_seeds_agree(seeds, folder / "runs" / f"{name}.*.json")
        self.timings = {
            name: read_scores(path, Timing)
            for name in names
            if (path := folder / "timings" / f"{name}.json").exists()
        }
        self.statistics = {
            name: read_scores(path, CorpusStatistics)
            for name, corpus in plan.corpora.items()
            if not corpus.missing and (path := folder / "corpora" / f"{name}.json").exists()
        }
        self._cells: dict[tuple[str, str, Measure], Cell] = {}

    def model_label(self, model: str) -> str:
        return self.plan.models[model].label if model in self.plan.models else model

    def corpus_label(self, corpus: str) -> str:
        return self.plan.corpora[corpus].label if corpus in self.plan.corpora else corpus

    def missing(self, corpus: str) -> str:
        reason = corpus in self.plan.corpora and self.plan.corpora[corpus].missing
        return f"{self.corpus_label(corpus)}: {reason}" if reason else ""

    def seeds(self, run: str | None, test: str) -> list[RunScores]:
        return [scores for scores in self.runs.get(run or "", []) if test in scores.tests]

    def behind(self, models: Iterable[str], columns: Iterable[Column]) -> list[RunScores]:
        """Every run that has a score in these rows and columns."""
        rows = list(models)
        return [s for c in columns for model in rows for s in self.seeds(c.runs.get(model), c.test)]

    def scored_columns(self, table: PlannedTable) -> list[Column]:
        return [column for column in table.columns if self.behind(table.models, [column])]

    def score(self, run: str | None, test: str, measure: Measure) -> Cell:
        """The mean over seeds, with its interval and its spread."""
        seeds = [s for s in self.seeds(run, test) if measures.available(measure, s.tests[test])]
        if run is None or not seeds:
            return Cell()
        if (key := (run, test, measure)) not in self._cells:
            convention, tests = seeds[0].convention, [scores.tests[test] for scores in seeds]
            cell = Cell.over_seeds([measures.measure(measure, own, convention) for own in tests])
            self._cells[key] = cell.within(measures.estimate(measure, tests, convention))
        return self._cells[key]


def documents(scores: TestScores) -> int:
    return len(scores.boundaries.gold)


def _read_run(path: Path) -> RunScores:
    run = read_scores(path, RunScores)
    for corpus, scores in run.tests.items():
        parts = [scores.windows, scores.boundaries, scores.word_windows, scores.topics]
        if len({len(counts) for part in parts if part for _, counts in part}) > 1:
            raise damaged(path, f"its counts for {corpus} differ in length")
    return run


def _check_seeds_agree(seeds: list[RunScores], paths: Path) -> None:
    for corpus in {corpus for run in seeds for corpus in run.tests}:
        scored = [run for run in seeds if corpus in run.tests]
        if len({(run.convention, documents(run.tests[corpus])) for run in scored}) > 1:
            raise damaged(paths, f"the seeds were not scored alike on {corpus}")
