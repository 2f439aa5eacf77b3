"""Figures 3 and 7: one text's candidate graph, and one wrong link."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure as Canvas

from topicloom.linking.scores import Case, Cases
from topicloom.report.captions import sentences
from topicloom.report.figures import BLUE, GREY, PALE, VERMILION, Figure
from topicloom.report.linking.results import about

_LABELLED = 0.3  # relatedness from which an edge outside the best choice shows its weight


def figures(cases: Cases) -> Iterator[Figure]:
    if cases.graph:
        yield Figure(
            f"figure3_graph_{cases.corpus}",
            "Figure 3: the candidate graph of one text",
            sentences(
                "From the model-written sample. A node is a candidate with its match score. An "
                f"edge is a topic relatedness, shown from {_LABELLED} up. The heaviest choice of "
                "one candidate per mention is bold, and a tick marks the labelled entity",
                about([cases]),
            ),
            partial(_graph, cases.graph),
            4.4,
        )
    if cases.error:
        yield Figure(
            f"figure7_error_{cases.corpus}",
            "Figure 7: a wrong link",
            sentences(
                "From the model-written sample: the paper's method prefers a namesake to the "
                "labelled entity. Where it can, the case is one between entities of the same type, "
                "as the paper's is",
                about([cases]),
            ),
            partial(_error, cases.error),
            1.0 + 0.65 * len(cases.error.nodes[cases.error.shown]),
        )


def _graph(case: Case, canvas: Canvas) -> None:
    axes = canvas.subplots()
    axes.set(xlim=(-1.5, 1.5), ylim=(-1.2, 1.2), title=case.text)
    axes.axis("off")
    owners = [mention for mention, nodes in enumerate(case.nodes) for _ in nodes]
    # Round an ellipse, with a gap between mentions, so that no edge runs behind a node.
    steps = np.arange(len(owners)) + 0.6 * np.array(owners)
    angles = np.pi * 0.75 - 2 * np.pi * steps / (len(owners) + 0.6 * len(case.nodes))
    places = np.column_stack([1.15 * np.cos(angles), 0.98 * np.sin(angles)])
    for one, other in combinations(range(len(owners)), 2):
        if owners[one] != owners[other]:
            best, weight = one in case.best and other in case.best, case.edges[one][other]
            colour = BLUE if best else GREY if weight >= _LABELLED else PALE
            axes.plot(
                *places[[one, other]].T,
                "-",
                marker="",
                color=colour,
                lw=2.4 if best else 0.8,
                zorder=1 + best,
            )
            if best or weight >= _LABELLED:
                middle = 0.58 * places[one] + 0.42 * places[other]
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                axes.text(
                    middle[0],
                    middle[1],
                    f"{weight:.2f}",
                    ha="center",
                    va="center",
                    color=colour,
                    bbox=box,
                )
    for number, node in enumerate(node for nodes in case.nodes for node in nodes):
        best = number in case.best
        label = f"{case.mentions[owners[number]]}: {node.match:.2f}{' ✓' * node.gold}"
        box = {
            "boxstyle": "round,pad=0.4",
            "facecolor": "white",
            "edgecolor": BLUE if best else GREY,
        }
        text = f"{label}\n{node.description[:9]}…"
        axes.text(
            places[number, 0],
            places[number, 1],
            text,
            ha="center",
            va="center",
            bbox=box | {"linewidth": 2.4 if best else 0.6},
            zorder=4,
        )


def _error(case: Case, canvas: Canvas) -> None:
    axes, nodes = canvas.subplots(), case.nodes[case.shown]
    chosen = max(nodes, key=lambda node: node.link)
    colours = [VERMILION if node is chosen else BLUE if node.gold else GREY for node in nodes]
    bars = axes.barh(range(len(nodes)), [node.link for node in nodes], 0.5, color=colours)
    notes = [
        f"{node.link:.2f} (match {node.match:.2f})"
        + ", preferred" * (node is chosen)
        + ", labelled" * node.gold
        for node in nodes
    ]
    axes.bar_label(bars, notes, padding=4)
    labels = [f"{node.name} ({node.type})\n{_wrapped(node.description)}" for node in nodes]
    axes.set_yticks(range(len(nodes)), labels)
    axes.set(xlim=(0, 1.6), xticks=np.linspace(0, 1, 5), xlabel="Link score")
    axes.set_title(f"“{case.mentions[case.shown]}” in “{case.text}”")
    axes.spines["bottom"].set_bounds(0, 1)
    axes.invert_yaxis()
    axes.grid(False)


def _wrapped(chinese: str) -> str:
    """No line starts with a punctuation mark."""
    return "\n".join(re.findall(r".{1,24}\W*", chinese))
