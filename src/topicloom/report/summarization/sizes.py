"""ROUGE against the size of a dialogue: its participants and its turns."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure as Canvas

from topicloom.report.captions import sentences
from topicloom.report.figures import COLOURS, GREY, MARKERS, Figure
from topicloom.report.plotting import with_errors
from topicloom.report.summarization.results import Results, Trial
from topicloom.report.summarization.systems import NOTES, OURS, PUBLISHED, label
from topicloom.report.tables import Cell, Heading, Table

# Each bin's name, by the least count in it
_BINS = {
    "participants": {0: "1", 2: "2", 3: "3", 4: "4", 5: "5+"},
    "turns": {0: "1–5", 6: "6–10", 11: "11–15", 16: "16–20", 21: "21+"},
}
_GAINS = {
    "Ours: both graphs − BART": ("both", "bart"),
    "Published: S-BART − BART": ("s_bart", "published_bart"),
}
_BARS = "Bars are 95% bootstrap intervals over a bin's dialogues, paired for the gains"

Series = Mapping[str, Sequence[Cell]]  # a cell per bin


def items(results: Results, corpus: str) -> Iterator[Figure | Table]:
    facts, trials = results.facts.get(corpus), results.trials(corpus, corpus)
    if not facts or not trials:
        return
    trial = results.widest(corpus, corpus, ["bart"]) or trials[0]
    groups = {
        title: [system for system in trial.systems if system in members]
        for title, members in (("Ours", OURS), ("Published, rescored", PUBLISHED))
    }
    systems = [system for own in groups.values() for system in own]
    for size in _BINS if systems else ():
        bins = _binned(trial, getattr(facts, size), _BINS[size])
        scores = {system: [own.score(system) for own in bins.values()] for system in systems}
        gains = {
            name: [own.gain(*pair) for own in bins.values()]
            for name, pair in _GAINS.items()
            if set(pair) <= trial.systems.keys()
        }
        name, title = f"{size}_{corpus}", f"ROUGE-1 against the number of {size}, {trial.corpus}"
        about = trial.describe(systems)
        panels = {title: {label(s): scores[s] for s in own} for title, own in groups.items() if own}
        yield Figure(
            name,
            title,
            sentences(_BARS, "n is a bin's number of dialogues", about),
            partial(_draw, size, bins, panels, gains),
            3.7,
        )
        yield Table(
            name,
            title,
            about,
            [Heading("System"), *(Heading(own, size.title()) for own in bins)],
            [
                ["Dialogues", *(Cell(len(own.positions), 0) for own in bins.values())],
                *([Cell(label(s), note=NOTES.get(s, "")), *cells] for s, cells in scores.items()),
                *([Cell(name), *cells] for name, cells in gains.items()),
            ],
        ).explained("a bin's dialogues")


def _binned(trial: Trial, counts: Sequence[int], bins: Mapping[int, str]) -> dict[str, Trial]:
    starts = [*bins]
    members: dict[str, list[int]] = {name: [] for name in bins.values()}
    for at in trial.positions:
        members[bins[starts[bisect_right(starts, counts[at]) - 1]]].append(at)
    return {name: trial.on(own) for name, own in members.items() if own}


def _draw(
    size: str,
    bins: Mapping[str, Trial],
    scores: Mapping[str, Series],
    gains: Series,
    canvas: Canvas,
) -> None:
    panels = {**scores, **({"Gain from the graphs": gains} if gains else {})}
    grid = canvas.subplots(1, len(panels), squeeze=False)[0]
    ticks = [f"{name}\nn={len(own.positions)}" for name, own in bins.items()]
    for axes, (title, series) in zip(grid, panels.items(), strict=True):
        for number, (name, cells) in enumerate(series.items()):
            # Side by side, so that no bar hides another.
            places = np.arange(len(bins)) + 0.11 * (number - (len(series) - 1) / 2)
            style = {"color": COLOURS[number], "marker": MARKERS[number], "ms": 3.5}
            axes.errorbar(places, *with_errors(cells), lw=0.7, label=name, **style)
        axes.set_xticks(range(len(bins)), ticks, fontsize=6.5)
        axes.set(title=title, xlabel=size.title(), xlim=(-0.5, len(bins) - 0.5))
        axes.set_ylabel("ROUGE-1 (points)" if series is gains else "ROUGE-1 (%)")
        axes.grid(False, axis="x")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.24), fontsize=7)
        if series is gains:
            axes.axhline(0, color=GREY, lw=0.8, ls="-", marker="")
        elif axes is not grid[0]:
            axes.sharey(grid[0])
            axes.autoscale(axis="y")
