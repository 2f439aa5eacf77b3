"""The linking track's score files, read together."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

from topicloom.linking.scores import Cases, CorpusFile, ModelScores, Plan, RunScores, Scale, Sweeps
from topicloom.linking.settings import MODELS
from topicloom.report.captions import describe_runs, sentences
from topicloom.report.reading import read_scores
from topicloom.report.tables import Cell

LABELS = {
    "random": "Random candidate",
    "first_candidate": "First candidate",
    "most_frequent": "Most frequent entity",
    "text_rnn": "TextRNN",
    "text_rcnn": "TextRCNN",
    "deep_match": "BERT DeepMatch",
    "match": "Match",
    "topic": "Topic",
    "topic_graph": "Topic graph (the paper)",
    "ours_unlabelled": "Ours, no labels",
    "ours": "Ours",
    "ours_cross": "Ours + cross-encoder",
}

Measure = Callable[[ModelScores], float | None]


class Results:
    def __init__(self, folder: Path) -> None:
        self.plan = plan = read_scores(folder / "plan.json", Plan)

        def paths(kind: str) -> list[Path]:
            return [folder / name for name in plan.files if name.startswith(kind)]

        self.files = [read_scores(path, RunScores) for path in paths("runs/")]
        self.sweeps = [read_scores(path, Sweeps) for path in paths("sweeps/")]
        self.cases = [read_scores(path, Cases) for path in paths("cases/")]
        self.scale = next((read_scores(path, Scale) for path in paths("scale")), None)
        self.runs: dict[str, dict[str, list[ModelScores]]] = defaultdict(lambda: defaultdict(list))
        for file in self.files:
            for model, scores in file.models.items():
                self.runs[file.corpus][model].append(scores)
        # A sample that only the figures need has nothing to be compared with.
        self.corpora = [corpus for corpus in self.runs if len(self.runs[corpus]) > 1] or [
            *self.runs
        ]

    def models(self, corpora: Iterable[str]) -> list[str]:
        scored = {model for corpus in corpora for model in self.runs[corpus]}
        return [model for model in MODELS if model in scored]

    def first(self, corpus: str) -> ModelScores:
        """Any model's scores, for the counts that belong to the corpus."""
        return next(iter(self.runs[corpus].values()))[0]

    def cell(
        self, corpus: str, model: str, measure: Measure, scale: float = 100, digits: int = 1
    ) -> Cell:
        """The mean over seeds, with their standard deviation if there are several."""
        found = map(measure, self.runs[corpus].get(model, []))
        values = [scale * value for value in found if value is not None]
        if not values:
            return Cell()
        return Cell(mean(values), digits, spread=stdev(values) if len(values) > 1 else None)

    def about(self, corpora: Iterable[str]) -> str:
        wanted = set(corpora)
        return about(file for file in self.files if file.corpus in wanted)


def about(files: Iterable[CorpusFile]) -> str:
    """Which of the data are stand-ins, and the runs behind the scores."""
    files = list(files)
    standing = dict.fromkeys(
        f"{file.label.partition(',')[0]} stands in for {file.stands_in_for}"
        for file in files
        if file.stands_in_for
    )
    return sentences(*standing, describe_runs(file.provenance for file in files))


def with_best(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Mark the highest number of each column but the first."""
    for column in range(1, len(rows[0]) if rows else 0):
        numbers = [row[column].value for row in rows if isinstance(row[column].value, float)]
        for row in rows:
            if numbers and row[column].value == max(numbers):  # type: ignore[type-var]
                row[column] = replace(row[column], best=True)
    return rows
