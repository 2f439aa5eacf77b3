"""The figures of the segmentation track. Each function gives none if it has nothing to show."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from math import ceil

import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from topicloom.report.captions import counted, describe_runs, listed, sentences
from topicloom.report.figures import BLACK, BLUE, GREY, PALE, VERMILION, Figure
from topicloom.report.plotting import curves_figure, name_rows, panel_grid, with_errors
from topicloom.report.segmentation.published import published
from topicloom.report.segmentation.results import Results
from topicloom.report.segmentation.wording import (
    SETTINGS,
    axis_label,
    column_label,
    describe_corpus,
    describe_scores,
)
from topicloom.report.tables import Cell
from topicloom.segmentation.scores import Column, Measure, PlannedTable

TRIVIAL = {"no_boundaries": "--", "random": ":"}  # drawn as levels, with these dashes
ROW_HEIGHT = 0.16  # inches
BARS = "Bars are 95% bootstrap intervals over test documents"


def scores(results: Results, name: str, planned: PlannedTable) -> Iterator[Figure]:
    """A dot per model for the first corpora of a table."""
    models, columns = planned.models, results.scored_columns(planned)[:2]
    panels = [(column, measure) for column in columns for measure in planned.measures]

    def draw(canvas: Canvas) -> None:
        grid = canvas.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        legend = {}
        for axes, (column, measure) in zip(grid, panels, strict=True):
            cells = [results.score(column.runs.get(m), column.test, measure) for m in models]
            values, errors = with_errors(cells)
            rows = range(len(models))
            legend["Measured"] = axes.errorbar(values, rows, xerr=errors, fmt="o", color=BLUE)
            theirs, counterpart = published(models, column, measure)
            if theirs and not counterpart:
                values, _ = with_errors([theirs.get(model, Cell()) for model in models])
                (legend["Published"],) = axes.plot(values, rows, "D", color=VERMILION, mfc="none")
            axes.set_title(textwrap.fill(column_label(results, column, columns), 18))
            axes.set_xlabel(axis_label(measure).replace(" (", "\n("), fontsize=7)
            axes.xaxis.set_major_locator(MaxNLocator(4))
            axes.tick_params(axis="y", length=0)
        name_rows(grid[0], [results.model_label(model) for model in models])
        if len(legend) > 1:
            canvas.legend(legend.values(), legend, loc="outside lower center", ncols=2)

    if panels:
        caption = sentences(
            describe_scores(results, models, columns, planned.measures),
            BARS,
            "The table gives the source and training data of any published figure",
        )
        yield Figure(name, planned.title, caption, draw, 1.3 + ROW_HEIGHT * len(models))


def sweep(results: Results, name: str, planned: PlannedTable) -> Iterator[Figure]:
    """Scores against the setting that a table's models differ in."""
    swept = sorted(planned.sweep_values, key=planned.sweep_values.__getitem__)
    columns = [column for column in planned.columns if results.behind(swept, [column])]
    settings = [planned.sweep_values[model] for model in swept]
    others = [model for model in planned.models if model not in swept]
    ticks = sorted(set(settings))
    across = 3
    setting = SETTINGS.get(planned.sweep, f"Value of the setting “{planned.sweep}”")

    def draw(canvas: Canvas) -> None:
        grid = panel_grid(canvas, len(planned.measures), across)
        for axes, measure in zip(grid, planned.measures, strict=True):
            for column in columns:
                values, errors = with_errors(
                    [results.score(column.runs.get(m), column.test, measure) for m in swept]
                )
                places = [ticks.index(setting) for setting in settings]
                label = column_label(results, column, columns)
                axes.errorbar(places, values, errors, elinewidth=0.7, label=label)
            axes.set_xticks(range(len(ticks)), [f"{tick:g}" for tick in ticks])
            axes.set(xlabel=setting, ylabel=axis_label(measure))
        canvas.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    if columns and planned.measures:
        caption = sentences(
            planned.note,
            describe_scores(results, swept, columns, planned.measures),
            BARS,
            "Settings are spaced evenly, whatever their values",
            f"The table also has {listed(map(results.model_label, others))}" if others else "",
        )
        height = 0.5 + 2.2 * ceil(len(planned.measures) / across)
        yield Figure(name, planned.title, caption, draw, height)


def one_document(results: Results, planned: PlannedTable) -> Iterator[Figure]:
    """Where each model cuts one document of a table's first corpus."""
    if not (columns := results.scored_columns(planned)):
        return
    column = columns[0]
    runs = [
        seeds[0]
        for model in planned.models
        if (seeds := results.seeds(column.runs.get(model), column.test))
    ]
    examples = [run.tests[column.test].example for run in runs]
    units, gold = examples[0].units, sorted(set(examples[0].gold) - {0})

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        edges = [0, *gold, units]
        for start, end in zip(edges[1::2], edges[2::2], strict=False):
            axes.axvspan(start, end, color=PALE, alpha=0.6, lw=0)
        axes.hlines(range(len(runs) + 1), 0, units, color="#BBBBBB", lw=0.4)
        cuts = [(at, row) for row, e in enumerate(examples, 1) for at in e.predicted if at]
        kinds = {
            "Gold boundary": ([(at, 0) for at in gold], "s", BLACK),
            "Predicted, right": ([cut for cut in cuts if cut[0] in gold], "o", BLUE),
            "Predicted, wrong": ([cut for cut in cuts if cut[0] not in gold], "x", VERMILION),
        }
        for label, (points, marker, colour) in kinds.items():
            axes.plot(*np.reshape(points, (-1, 2)).T, marker, color=colour, label=label)
        name_rows(axes, ["Gold", *(results.model_label(run.model) for run in runs)])
        axes.set(xlim=(0, max(units, 1)), xlabel="Position in the document (units)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(False)
        canvas.legend(loc="outside lower center", ncols=3)

    trains = listed(describe_corpus(results, run.train) for run in runs if run.train != "none")
    caption = sentences(
        f"One test document of {describe_corpus(results, column.test)}, the same for every model",
        "The shading alternates between gold segments",
        f"Models that learn were trained on {trains}" if trains else "",
        describe_runs(run.provenance for run in runs),
    )
    title = "Gold and predicted boundaries in one document"
    yield Figure("one_document", title, caption, draw, 1.1 + ROW_HEIGHT * len(runs))


def quality_against_speed(results: Results) -> Iterator[Figure]:
    """On the corpus that most models were both timed and scored on."""
    usable = {
        run: timing
        for run, timing in results.timings.items()
        if timing.documents > 0 and timing.seconds > 0 and results.seeds(run, timing.corpus)
    }
    if not usable:
        return
    [(corpus, _)] = Counter(timing.corpus for timing in usable.values()).most_common(1)
    timings = {run: timing for run, timing in usable.items() if timing.corpus == corpus}
    repeats = Counter(timing.model for timing in timings.values())
    labels = [
        results.model_label(t.model)
        + f" ({results.corpus_label(t.train)})" * (repeats[t.model] > 1)
        for t in timings.values()
    ]
    times = np.array([1000 * timing.seconds / timing.documents for timing in timings.values()])
    learns = np.array([results.plan.models[t.model].supervised for t in timings.values()])
    measures: list[Measure] = ["pk", "f1"]
    trivial = [model for model in TRIVIAL if results.seeds(f"{model}.none", corpus)]

    def draw(canvas: Canvas) -> None:
        grid = canvas.subplots(len(measures), sharex=True)
        points = [with_errors([results.score(r, corpus, m) for r in timings])[0] for m in measures]
        for axes, measure, values in zip(grid, measures, points, strict=True):
            axes.plot(times[learns], values[learns], "o", color=BLUE, label="Trained")
            axes.plot(times[~learns], values[~learns], "^", color=VERMILION, label="Not trained")
            for model in trivial:
                level = results.score(f"{model}.none", corpus, measure).number
                label = results.model_label(model)
                axes.axhline(level, color=GREY, lw=0.7, ls=TRIVIAL[model], label=label)
            axes.set(xscale="log", xlim=(times.min() / 3, times.max() * 5))
            axes.set_ylabel(axis_label(measure))
            axes.margins(y=0.15)
        grid[-1].set_xlabel("Milliseconds per document (log scale)")
        grid[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        grid[-1].xaxis.set_minor_formatter(NullFormatter())
        canvas.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
        for axes, values in zip(grid, points, strict=True):
            _label_points(axes, times, values, labels)

    columns = [Column(train=t.train, test=corpus, runs={"": run}) for run, t in timings.items()]
    caption = sentences(
        describe_scores(results, [""], columns, measures),
        f"Timed over {listed(counted(t.documents, 'document') for t in timings.values())}, "
        f"on {listed(t.provenance.hardware for t in timings.values())}",
    )
    height = max(4.5, 1.5 + 0.22 * len(timings))
    yield Figure("quality_against_speed", "Quality against speed", caption, draw, height)


def dev_curves(results: Results, planned: PlannedTable) -> Iterator[Figure]:
    """How the models of a table's first corpus learnt."""
    curves = {
        model: seeds
        for column in results.scored_columns(planned)[:1]
        for model, run in column.runs.items()
        if (seeds := [s for s in results.runs[run] if s.training and s.training.dev_curve[1:]])
    }
    if runs := [run for seeds in curves.values() for run in seeds]:
        caption = sentences(
            "The dev measure that stops each model's training on "
            + listed(describe_corpus(results, run.train) for run in runs),
            "Models differ in that measure: Pk should fall, and F1 and MAP should rise",
            "There is a line per seed, and each panel has its own scale",
            "A curve that is still moving at its end was cut short by the preset's budget",
            describe_runs(run.provenance for run in runs),
        )
        lines = {
            results.model_label(model): [run.training.dev_curve for run in seeds if run.training]
            for model, seeds in curves.items()
        }
        yield curves_figure(lines, "Dev measure", caption)


def _label_points(axes: Axes, x: np.ndarray, y: np.ndarray, labels: list[str]) -> None:
    textalloc.allocate(
        axes,
        x,
        y,
        labels,
        x_scatter=x,
        y_scatter=y,
        textsize=6.5,
        linecolor=GREY,
        linewidth=0.5,
        plot_kwargs={"marker": "", "linestyle": "-"},
        avoid_label_lines_overlap=True,
        margin=0.006,
        min_distance=0.018,
        max_distance=0.6,
        nbr_candidates=2000,
    )
