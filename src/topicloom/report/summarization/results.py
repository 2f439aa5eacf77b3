"""The score files that the plan lists, and comparisons of systems on the same dialogues."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from topicloom.bootstrap import bootstrap
from topicloom.report.captions import counted, describe_runs, listed, sentences
from topicloom.report.reading import damaged, read_scores
from topicloom.report.summarization.systems import LABELS
from topicloom.report.tables import Cell
from topicloom.summarization.scores import CorpusFacts, Example, Plan, StageScores, SummaryScores


@dataclass(frozen=True)
class Trial:
    """The seeds of those systems that were scored on all of the same dialogues."""

    corpus: str  # its label
    trained_on: str
    positions: Sequence[int]
    whole: bool
    systems: dict[str, list[SummaryScores]]

    @cached_property
    def dialogues(self) -> str:
        size = counted(len(self.positions), "test dialogue")
        return f"{'all' if self.whole else 'a fixed sample of'} {size} of {self.corpus}"

    def score(self, system: str, measure: str = "rouge1") -> Cell:
        values = self._values(system, measure)
        return self._mean(values.mean(axis=0), Cell.over_seeds(values.mean(axis=1).tolist()))

    def gain(self, system: str, rival: str, measure: str = "rouge1") -> Cell:
        """Paired by dialogue, after each system's seeds are averaged."""
        if system == rival or not {system, rival} <= self.systems.keys():
            return Cell()
        own, other = (self._values(name, measure).mean(axis=0) for name in (system, rival))
        return self._mean(own - other, Cell(float(np.mean(own - other)), signed=True))

    def on(self, positions: Sequence[int]) -> Trial:
        return replace(self, positions=positions, whole=False)

    def describe(self, systems: Iterable[str]) -> str:
        runs = [run for system in systems for run in self.systems[system]]
        trained = any(run.budget for run in runs)
        beams = sorted({run.beams for run in runs if run.beams})
        return sentences(
            f"Tested on {self.dialogues}",
            f"Our systems were trained on {self.trained_on}" if trained else "",
            "F1 in percent by rouge-score, stemmed, as the mean over a dialogue's references",
            f"Our decoding has beam size {listed(beams)}" if beams else "",
            describe_runs(run.provenance for run in runs),
        )

    def _values(self, system: str, measure: str) -> np.ndarray:
        """Seeds x dialogues."""
        seeds = (
            dict(zip(run.positions, getattr(run.rouge, measure), strict=True))
            for run in self.systems[system]
        )
        return np.array([[seed[at] for at in self.positions] for seed in seeds])

    def _mean(self, values: np.ndarray, cell: Cell) -> Cell:
        return cell.within(bootstrap([values, np.ones(len(values))], lambda s: s[0] / s[1]))


class Results:
    def __init__(self, folder: Path) -> None:
        self.plan = plan = read_scores(folder / "plan.json", Plan)

        def paths(kind: str) -> list[Path]:
            return [folder / name for name in plan.files if name.startswith(kind)]

        self.stages = [read_scores(path, StageScores) for path in paths("stages/")]
        self.example = next((read_scores(path, Example) for path in paths("example")), None)
        self.facts = {own.corpus: own for own in map(_read_facts, paths("corpora/"))}
        rank = {system: place for place, system in enumerate(LABELS)}
        self.runs = sorted(
            map(self._read_run, paths("summaries/")),
            key=lambda run: rank.get(run.system, rank["random"] - 0.5),
        )
        # Training and test corpus, those in domain first.
        pairs = [(train, test) for train in plan.trained_on for test in plan.corpora]
        self.pairs = sorted(pairs, key=lambda pair: pair[0] != pair[1])

    def label(self, corpus: str) -> str:
        return self.plan.corpora.get(corpus, corpus)

    def trials(self, train: str, test: str) -> list[Trial]:
        """On the whole test set, and then on the fixed sample if that is smaller."""
        runs = [
            run
            for run in self.runs
            if run.corpus == test and (run.budget is None or run.budget.corpus == train)
        ]
        if not runs:
            return []
        facts = self.facts.get(test)
        whole = [*range(len(facts.turns))] if facts else max((r.positions for r in runs), key=len)
        sample = facts.sample if facts else min((run.positions for run in runs), key=len)
        trials = []
        for positions in [whole, sample] if len(sample) < len(whole) else [whole]:
            systems = defaultdict(list)
            for run in runs:
                if set(positions) <= set(run.positions):
                    systems[run.system].append(run)
            if positions and systems:
                labels = self.label(test), self.label(train)
                trials.append(Trial(*labels, positions, positions is whole, dict(systems)))
        return trials

    def widest(self, train: str, test: str, systems: Iterable[str]) -> Trial | None:
        """The largest trial that has all these systems."""
        wanted = set(systems)
        return next((t for t in self.trials(train, test) if wanted <= t.systems.keys()), None)

    def _read_run(self, path: Path) -> SummaryScores:
        run = read_scores(path, SummaryScores)
        if {len(values) for _, values in run.rouge} != {len(run.positions)}:
            raise damaged(path, "it has not one score for each dialogue")
        facts = self.facts.get(run.corpus)
        if facts and set(run.positions) not in (set(facts.sample), set(range(len(facts.turns)))):
            raise damaged(path, "its dialogues are neither the test set nor its fixed sample")
        return run


def further_training(runs: Iterable[SummaryScores]) -> str:
    return (
        "The graph systems train further on top of the frozen BART, so a gain over BART alone need "
        "not come from the graphs"
    ) * any(run.budget and run.budget.frozen for run in runs)


def _read_facts(path: Path) -> CorpusFacts:
    facts = read_scores(path, CorpusFacts)
    if len(facts.participants) != len(facts.turns):
        raise damaged(path, "its counts differ in length")
    return facts
