"""One model-written dialogue, drawn with all that the stages find in it."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.figures import BLUE, COLOURS, GREY, PALE, Figure
from topicloom.summarization.scores import Example
from topicloom.summarization.structures import Triple

_LINE = 62  # characters
_LINE_HEIGHT = 0.19  # inches
_TURN_GAP = 0.45  # lines
# Shares of the width, at which the arcs end and the speakers and their words start
_ARCS, _SPEAKER, _WORDS = 0.1, 0.36, 0.45
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Line = list[tuple[str, int | None]]  # pieces of text, each with its chain


def figures(example: Example) -> Iterator[Figure]:
    made = "All of it is the stages' output, errors included"
    runs = describe_runs([example.provenance])
    turns = [_lines(example, turn) for turn in range(len(example.turns))]
    yield Figure(
        "example_dialogue",
        "One dialogue, with its coreference chains and discourse graph",
        sentences(
            "A model-written chat. The mentions of a chain share a colour and a number",
            "Arrows run to a turn from those that it depends on, and their relations are named "
            "nearest first",
            made,
            runs,
        ),
        partial(_dialogue, example, turns),
        0.7 + _LINE_HEIGHT * sum(len(lines) + _TURN_GAP for lines in turns),
    )
    triples = {(own.subject, own.relation, own.object): own for own in example.triples}
    if triples:
        yield Figure(
            "example_actions",
            "The action graph of that dialogue",
            sentences(
                "Each path is a triple, with pronouns replaced by their chain's name",
                "For the summariser, equal phrases are one node in whatever column they stand",
                made,
                runs,
            ),
            partial(_actions, [*triples.values()]),
            0.5 + 0.3 * len(triples),
        )


def _lines(example: Example, turn: int) -> list[Line]:
    text = re.sub(r"\s", " ", example.turns[turn][1])
    mentions = [
        (mention, number)
        for number, chain in enumerate(example.chains)
        for mention in chain.mentions
        if mention.turn == turn
    ]
    chain_at: list[int | None] = [None] * len(text)
    closed_at: dict[int, str] = defaultdict(str)
    # A mention inside another is painted over it.
    for mention, number in sorted(mentions, key=lambda pair: pair[0].start - pair[0].end):
        chain_at[mention.start : mention.end] = [number] * (mention.end - mention.start)
        closed_at[mention.end - 1] += f"{number + 1}".translate(_SUPERSCRIPT)
    lines, at = [], 0
    for wrapped in textwrap.wrap(text, _LINE) or [""]:
        line: Line = []
        at = text.index(wrapped, at)
        for character in wrapped:
            written = character + closed_at[at]
            if line and line[-1][1] == chain_at[at]:
                written = line.pop()[0] + written
            line.append((written, chain_at[at]))
            at += 1
        lines.append(line)
    return lines


def _dialogue(example: Example, turns: Sequence[list[Line]], canvas: Canvas) -> None:
    axes, tops = canvas.subplots(), [0.0]
    for turn, lines in enumerate(turns):
        top = tops[turn]
        nearest = sorted(example.links, key=lambda link: abs(link[0] - link[1]))
        relations = ", ".join(dict.fromkeys(name for _, to, name in nearest if to == turn))
        relations = textwrap.shorten(relations.replace("_", " "), 34, placeholder="…")
        axes.text(_ARCS + 0.012, top, relations, va="center", color=BLUE, fontsize=7)
        axes.text(_SPEAKER, top, example.turns[turn][0], va="center", color=GREY)
        for number, line in enumerate(lines):
            _write(axes, top + number, line)
        tops.append(top + len(lines) + _TURN_GAP)
        if turn % 2 == 0:
            edge = (1 + _TURN_GAP) / 2
            axes.axhspan(top - edge, tops[-1] - edge, _ARCS, color=PALE, alpha=0.45, lw=0)
    longest = max((abs(head - dependent) for head, dependent, _ in example.links), default=1)
    for head, dependent, _ in example.links:
        start, end = tops[head] + 0.2, tops[dependent] - 0.1
        bulge = _ARCS * (0.65 - 0.95 * (abs(head - dependent) - 1) / max(longest - 1, 3))
        corners = [(_ARCS, start), (bulge, start), (bulge, end), (_ARCS - 0.004, end)]
        arc = Path(corners, [Path.MOVETO, *[Path.CURVE4] * 3])
        axes.add_patch(PathPatch(arc, fill=False, color=BLUE, lw=0.8))
        axes.plot(_ARCS - 0.004, end, marker=">", color=BLUE, markersize=3.5)
    axes.set(xlim=(0, 1), ylim=(tops[-1] - 0.7, -0.8))
    axes.axis("off")
    keys = [
        Patch(color=_tint(number), label=f"{number + 1} {textwrap.shorten(chain.name, 24)}")
        for number, chain in enumerate(example.chains)
    ]
    if keys:
        canvas.legend(handles=keys, loc="outside lower center", ncols=5, fontsize=7)


def _write(axes: Axes, row: float, line: Line) -> None:
    """Each piece starts where the last one ends."""
    last: Text = axes.text(_WORDS, row, " ", va="center")
    for text, chain in line:
        box = None if chain is None else {"facecolor": _tint(chain), "lw": 0, "pad": 0.6}
        last = axes.annotate(text, (1, 0), xycoords=last, va="bottom", bbox=box)
        last.set_in_layout(False)


def _tint(chain: int) -> tuple[float, float, float, float]:
    return to_rgba(COLOURS[chain % len(COLOURS)], 0.28)


def _actions(triples: Sequence[Triple], canvas: Canvas) -> None:
    """Three columns, with a subject's triples together so that few edges cross."""
    axes, subjects = canvas.subplots(), list(dict.fromkeys(own.subject for own in triples))
    rows = sorted(triples, key=lambda own: subjects.index(own.subject))
    who = {s: fmean(row for row, own in enumerate(rows) if own.subject == s) for s in subjects}
    what: dict[str, int] = {}

    def node(x: float, y: float, text: str, side: str, colour: str = "white") -> None:
        box = {"boxstyle": "round,pad=0.3", "facecolor": colour, "edgecolor": GREY, "lw": 0.6}
        short = textwrap.shorten(text, 40, placeholder="…")
        axes.text(x, y, short, ha=side, va="center", bbox=box).set_in_layout(False)

    for row, own in enumerate(rows):
        path = [(0.2, who[own.subject]), (0.3, row), (0.45, row)]
        if own.object:
            path += [(0.58, row), (0.66, what.setdefault(own.object, row))]
        axes.plot(*zip(*path, strict=True), "-", marker="", color=GREY, lw=0.8)
        node(0.44, row, own.relation, "center", PALE)
    for subject, place in who.items():
        node(0.2, place, subject, "right")
    for thing, place in what.items():
        node(0.66, place, thing, "left")
    for x, title, side in ((0.2, "Who", "right"), (0.44, "Did", "center"), (0.66, "What", "left")):
        axes.text(x, -1, title, ha=side, va="center", color=GREY)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -1.5))
    axes.axis("off")
