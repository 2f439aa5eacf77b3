"""The one style of every figure, and saving it so that equal scores give equal bytes."""

import io
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cycler import cycler
from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from PIL import Image

from topicloom.report.fonts import chinese_font

WIDTH = 7.0  # inches: the text of a two-column paper
DPI = 160
# Okabe and Ito's colours, which the colour-blind can tell apart. Markers and dashes vary with
# them, so that a grey print loses nothing.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
)
GREY, PALE = "#666666", "#E6E6E6"
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DASHES = ("-", "--", "-.", ":", "-", "--", "-.")
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS, marker=MARKERS, linestyle=DASHES),
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "text.parse_math": False,  # a $ in a label is a dollar sign
}


@dataclass(frozen=True)
class Figure:
    name: str  # of its files
    title: str
    caption: str
    draw: Callable[[Canvas], None]  # adds axes to an empty matplotlib figure
    height: float = 3.0  # inches


def write_figure(figure: Figure, folder: Path) -> None:
    with style.context(["default", STYLE, {"font.family": ["DejaVu Sans", _chinese_family()]}]):
        canvas = Canvas(figsize=(WIDTH, figure.height), dpi=DPI, layout="constrained")
        FigureCanvasAgg(canvas)
        figure.draw(canvas)
        pixels = io.BytesIO()
        canvas.savefig(pixels, format="rgba")
        canvas.set_layout_engine("none")  # laying out costs as much as drawing
        undated = {"CreationDate": None, "Creator": None, "Producer": None}
        canvas.savefig(folder / f"{figure.name}.pdf", metadata=undated)
    image = Image.frombytes("RGBA", canvas.canvas.get_width_height(), pixels.getvalue())
    # A palette makes the file a third of the size.
    image = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    image.save(folder / f"{figure.name}.png", dpi=(DPI, DPI))
    caption = f"{figure.title}\n\n{textwrap.fill(figure.caption, 80)}\n"
    (folder / f"{figure.name}.txt").write_text(caption, encoding="utf-8")


@cache
def _chinese_family() -> str:
    font_manager.fontManager.addfont(chinese_font())
    return font_manager.FontProperties(fname=chinese_font()).get_name()
