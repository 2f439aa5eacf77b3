"""The linking track's score files, read together."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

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

    def with_nil(self) -> list[str]:
        """The corpora with enough NIL mentions to score."""
        tests = {corpus: self.first(corpus).test for corpus in self.corpora}
        return [
            corpus for corpus, test in tests.items() if test.nil.gold > test.with_nil.gold / 100
        ]

    def cell(
        self, corpus: str, model: str, measure: Measure, scale: float = 100, digits: int = 1
    ) -> Cell:
        found = map(measure, self.runs[corpus].get(model, []))
        return Cell.over_seeds([scale * value for value in found if value is not None], digits)

    def about(self, corpora: Iterable[str]) -> str:
        wanted = set(corpora)
        return about(file for file in self.files if file.corpus in wanted)


def about(files: Iterable[CorpusFile]) -> str:
    """Which of the data are stand-ins, and the runs behind the scores."""
    files = list(files)
    standing = (
        f"{file.label.partition(',')[0]} stands in for {file.stands_in_for}"
        for file in files
        if file.stands_in_for
    )
    return sentences(*standing, describe_runs(file.provenance for file in files))
