"""How long the summarisers trained, and what their gates learnt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import ceil
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.figures import Figure
from topicloom.report.plotting import curves_figure, panel_grid
from topicloom.report.summarization.results import Results
from topicloom.report.summarization.systems import label
from topicloom.report.tables import Cell, Heading, Table
from topicloom.summarization.scores import SummaryScores

_ACROSS = 4

Seeds = Mapping[str, Sequence[SummaryScores]]  # by the label of a trained system


def items(results: Results) -> Iterator[Figure | Table]:
    """From the in-domain files, since a system's files for other corpora repeat them."""
    trained = defaultdict(list)
    for corpus in results.plan.trained_on:
        origin = f" ({results.label(corpus)})" if results.plan.trained_on[1:] else ""
        for run in results.runs:
            if run.budget and run.corpus == run.budget.corpus == corpus:
                trained[label(run.system) + origin].append(run)
    if not trained:
        return
    runs = describe_runs(run.provenance for seeds in trained.values() for run in seeds)
    if gated := {name: seeds for name, seeds in trained.items() if seeds[0].gates}:
        caption = sentences(
            "A gate is the learnt number that scales what a decoder layer takes from the graphs; "
            "at 0 the layer is plain BART's",
            "Gates start at 1 unless the system is named otherwise, and each panel has its own "
            "scale",
            "Seeds are averaged" if any(seeds[1:] for seeds in gated.values()) else "",
            runs,
        )
        height = 0.4 + 1.6 * ceil(len(gated) / _ACROSS)
        yield Figure("gates", "Gate weights by layer", caption, partial(_gates, gated), height)
    yield _budgets(results, trained, runs)
    losses = {
        name: [[(step, -value) for step, value in r.budget.dev_curve] for r in seeds if r.budget]
        for name, seeds in trained.items()
    }
    if curves := {name: own for name, own in losses.items() if own[0][1:]}:
        caption = sentences(
            "The loss on dev dialogues of each system that was checked more than once, with a "
            "line per seed",
            "A curve that is still falling at its end was cut short by the preset's budget",
            runs,
        )
        yield curves_figure(curves, "Dev loss", caption)


def _budgets(results: Results, trained: Seeds, runs: str) -> Table:
    rows: list[list[Cell | str]] = []
    for name, seeds in trained.items():
        budgets = [run.budget for run in seeds if run.budget]
        first = budgets[0]
        losses = [-max(value for _, value in own.dev_curve) for own in budgets if own.dev_curve]
        rows.append(
            [
                name,
                first.backbone.rpartition("/")[2],
                "graph modules" if first.frozen else "whole model",
                results.label(first.corpus),
                Cell(first.dialogues, 0),
                Cell(fmean(own.steps for own in budgets), 0),
                Cell.over_seeds(losses, 3),
                Cell.over_seeds([len(r.positions) / r.seconds for r in seeds if r.seconds]),
            ]
        )
    caption = sentences(
        "Where only the graph modules learn, they sit on the fine-tuned BART, which stays frozen"
        if any(run.budget and run.budget.frozen for seeds in trained.values() for run in seeds)
        else "",
        "Decoding is timed in domain, with the graphs already found",
        runs,
    )
    names = ("System", "Backbone", "Learnt", "Trained on", "Dialogues", "Steps", "Best dev loss")
    headings = [*map(Heading, (*names, "Summaries a second"))]
    return Table("training_budgets", "Training budgets", caption, headings, rows).trimmed()


def _gates(gated: Seeds, canvas: Canvas) -> None:
    grid = panel_grid(canvas, len(gated), _ACROSS)
    for axes, (name, seeds) in zip(grid, gated.items(), strict=True):
        for gate in seeds[0].gates:
            weights = np.mean([run.gates[gate] for run in seeds], axis=0)
            axes.plot(range(1, len(weights) + 1), weights, label=gate.replace("_", " "))
        if len(seeds[0].gates) > 1:
            axes.legend(fontsize=6.5)
        axes.set_title(name.replace(" (", "\n("), fontsize=7)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.ticklabel_format(useOffset=False, style="plain")
        axes.tick_params(labelsize=6.5)
    canvas.supxlabel("Decoder layer", fontsize=8)
    canvas.supylabel("Gate weight", fontsize=8)
