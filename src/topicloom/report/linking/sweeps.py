"""Figures 4 to 6 and the paper's side claims, all on the dev set."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from topicloom.linking.scores import Point, Sweeps
from topicloom.report.captions import sentences
from topicloom.report.figures import GREY, Figure
from topicloom.report.linking.results import about
from topicloom.report.tables import Cell, Heading, Table

_AXES = {"topics": "Topics, K", "keywords": "Keywords, H", "alphas": "Weight of the graph, α"}
_SCORES = {
    "f1": "F1, %",
    "ambiguous": "Ambiguous, %",
    "topic_alone": "Ambiguous, topics alone, %",
}
_VARIANTS = {
    "text_rank": "LDA on TextRank keywords (the paper)",
    "all_words": "LDA on all content words",
    "text_topics": "Text-to-entity similarity in place of the graph",
}
_READING = (
    "Ambiguous is the accuracy on mentions with two or more candidates. All points share one "
    "matcher's scores; topics alone does without them"
)
_LEAST_RANGE = 2.0  # points that an axis spans, so that noise does not look like a trend


def items(sweeps: Sweeps) -> Iterator[Figure | Table]:
    where = f"On the dev set of {sweeps.label}, with NIL mentions left out"
    marked = "The dotted line is the setting used elsewhere"
    yield Figure(
        f"figure4_perplexity_{sweeps.corpus}",
        f"Figure 4: perplexity against topic count, {sweeps.label}",
        sentences(
            "Held-out perplexity by document completion: LDA is fitted to nine tenths of the "
            "entities, and half of each other entity's keywords predicts the rest. Lower is better",
            marked,
            about([sweeps]),
        ),
        partial(_draw, sweeps, "topics", {"perplexity": "Held-out perplexity"}),
        2.6,
    )
    for name, title, setting in (
        ("topics_f1", "F1 against topic count", "topics"),
        ("figure5_keywords", "Figure 5: F1 against keyword count", "keywords"),
        ("figure6_alpha", "Figure 6: F1 against α", "alphas"),
    ):
        shown = {
            key: label
            for key, label in _SCORES.items()
            if (key, setting) != ("topic_alone", "alphas")
        }
        yield Figure(
            f"{name}_{sweeps.corpus}",
            f"{title}, {sweeps.label}",
            sentences(where, _READING, marked, about([sweeps])),
            partial(_draw, sweeps, setting, shown),
            2.4,
        )
    variants = {"No graph (α = 0)": sweeps.alphas[0]} if 0 in sweeps.alphas else {}
    variants |= {_VARIANTS[name]: point for name, point in sweeps.variants.items()}
    yield Table(
        f"claims_{sweeps.corpus}",
        f"The paper's side claims, {sweeps.label}",
        sentences(where, "Percent. Topics alone sets every match score to 1", about([sweeps])),
        [Heading(name) for name in ("Variant", "F1", "Ambiguous", "Ambiguous, topics alone")],
        [
            [
                label,
                Cell(100 * own.f1),
                Cell(100 * own.ambiguous),
                Cell(None if own is sweeps.alphas.get(0) else 100 * own.topic_alone),
            ]
            for label, own in variants.items()
        ],
    )
    yield Table(
        f"sweeps_{sweeps.corpus}",
        f"Every point of the sweeps, {sweeps.label}",
        sentences(where, about([sweeps])),
        [Heading(name) for name in ("Setting", "Value", *_SCORES.values(), "Perplexity")],
        [
            [
                setting,
                f"{value:g}",
                *(Cell(100 * getattr(own, key), 2) for key in _SCORES),
                Cell(own.perplexity),
            ]
            for setting in _AXES
            for value, own in getattr(sweeps, setting).items()
        ],
        csv_only=True,
    )


def _draw(sweeps: Sweeps, setting: str, measures: dict[str, str], canvas: Canvas) -> None:
    points: Mapping[Any, Point] = getattr(sweeps, setting)
    panels = canvas.subplots(1, len(measures), squeeze=False)[0]
    for axes, (key, label) in zip(panels, measures.items(), strict=True):
        scale = 1 if key == "perplexity" else 100
        known = {x: scale * y for x in sorted(points) if (y := getattr(points[x], key)) is not None}
        axes.plot(list(known), list(known.values()))
        axes.axvline(sweeps.chosen[setting], color=GREY, linestyle=":", marker="")
        axes.set(
            xlabel=_AXES[setting], ylabel=label, xticks=sorted(points)[:: len(points) // 10 + 1]
        )
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        low, high = axes.get_ylim()
        margin = max(_LEAST_RANGE - (high - low), 0) / 2
        axes.set_ylim(low - margin, high + margin)
