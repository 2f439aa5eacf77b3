"""Pieces of figures that several tracks draw."""

import textwrap
from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from topicloom.report.figures import Figure
from topicloom.report.tables import Cell

Curve = Sequence[tuple[int, float]]
CURVES_ACROSS = 4


def with_errors(cells: Sequence[Cell]) -> tuple[np.ndarray, np.ndarray]:
    """Values, and how far their intervals reach below and above. An empty cell is NaN."""
    values = np.array([cell.value for cell in cells], dtype=float)
    ends = np.array([cell.interval or (cell.value,) * 2 for cell in cells], dtype=float)
    return values, abs(ends.T - values)


def panel_grid(canvas: Canvas, count: int, across: int) -> list[Axes]:
    grid = canvas.add_gridspec(ceil(count / across), min(count, across))
    return [canvas.add_subplot(grid[i]) for i in range(count)]


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels, fontsize=7.5)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def curves_figure(curves: Mapping[str, Sequence[Curve]], measure: str, caption: str) -> Figure:
    """A panel per model, with a line per seed of a dev measure against the training step."""

    def draw(canvas: Canvas) -> None:
        for axes, label in zip(panel_grid(canvas, len(curves), CURVES_ACROSS), curves, strict=True):
            for curve in curves[label]:
                axes.plot(*np.transpose(curve), markersize=2, lw=0.9)
            axes.set_title(textwrap.fill(label, 26), fontsize=7)
            axes.xaxis.set_major_locator(MaxNLocator(2, integer=True))
            axes.yaxis.set_major_locator(MaxNLocator(2))
            axes.ticklabel_format(useOffset=False)
            axes.tick_params(labelsize=6.5)
        canvas.supxlabel("Training step", fontsize=8)
        canvas.supylabel(measure, fontsize=8)

    height = 0.7 + 1.1 * ceil(len(curves) / CURVES_ACROSS)
    return Figure("dev_curves", "Training curves", caption, draw, height)
