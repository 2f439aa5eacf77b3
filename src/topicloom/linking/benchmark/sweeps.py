"""The job behind Figures 4 to 6 and the paper's side claims. It reads the dev set alone."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.linking import metrics, topic_graph
from topicloom.linking.benchmark.relatedness import Relatedness
from topicloom.linking.benchmark.runs import Data, Matches, header, timed
from topicloom.linking.graph import EXACT_CHOICES, link_scores, max_weights
from topicloom.linking.keywords import content_words, keywords
from topicloom.linking.questions import Answer
from topicloom.linking.scores import Agreement, Point, Sweeps
from topicloom.linking.settings import GraphSettings, SweepSettings, TopicSettings
from topicloom.linking.topics import TopicModel
from topicloom.provenance import write_scores

_HELD_OUT = 10  # one entity in so many is kept from LDA, for the perplexity
_PAST_LIMIT = 3**13  # choices, at least, of a graph on which the two searches are compared
_LONG = 200  # ambiguous mentions of the graph that is timed


def sweep(run: dict[str, Any], corpus: Path, matcher: Path, target: Path) -> None:
    data, seed = Data(corpus), run["seed"]
    chosen, graph = TopicSettings(**run["topics"]), GraphSettings(**run["graph"])
    ranges, dev, cached = (
        SweepSettings(**run["sweeps"]),
        data.questions("dev"),
        Matches.load(matcher),
    )
    matches, related = cached.scores(dev, "dev"), Relatedness(data, dev, chosen)
    fitted = [entity for place, entity in enumerate(related.sample, 1) if place % _HELD_OUT]
    held_out = related.sample[_HELD_OUT - 1 :: _HELD_OUT]

    def model_for(count: int | None, topics: int) -> tuple[TopicModel, dict[str, np.ndarray]]:
        model = related.fit(fitted, count, topics, seed)
        return model, related.vectors(model, count)

    def point(answers: list[Answer], alone: list[Answer], perplexity: float | None = None) -> Point:
        def ambiguous(own: list[Answer]) -> float:
            marked = zip(dev, own, strict=True)
            return metrics.links((q, a) for q, a in marked if len(q.candidates) > 1).recall

        f1 = metrics.links(zip(dev, answers, strict=True)).f1
        return Point(
            f1=f1, ambiguous=ambiguous(answers), topic_alone=ambiguous(alone), perplexity=perplexity
        )

    @cache
    def varied(count: int | None, topics: int) -> Point:
        model, own = (
            usual
            if (count, topics) == (chosen.keywords, chosen.topics)
            else model_for(count, topics)
        )
        perplexity = model.perplexity(related.documents(held_out, count), seed)
        return point(
            topic_graph.link(dev, matches, own, graph),
            topic_graph.topic_alone(dev, own, graph),
            perplexity,
        )

    usual = model, vectors = model_for(chosen.keywords, chosen.topics)
    alone = topic_graph.topic_alone(dev, vectors, graph)
    alphas = {
        alpha: point(
            topic_graph.link(dev, matches, vectors, graph.model_copy(update={"alpha": alpha})),
            alone,
        )
        for alpha in ranges.alphas
    }
    # The paper tried a text's own topics against each candidate's, in place of the graph.
    texts = model.vectors(
        [keywords(content_words(q.passage.text, data.names), chosen.keywords) for q in dev]
    )
    cosines = [
        np.array([vectors[e] @ text for e in q.candidates])
        for q, text in zip(dev, texts, strict=True)
    ]
    mixed = [(1 - graph.alpha) * m + graph.alpha * c for m, c in zip(matches, cosines, strict=True)]
    variants = {
        "text_rank": varied(chosen.keywords, chosen.topics),
        "all_words": varied(None, chosen.topics),
        "text_topics": point(
            topic_graph.best_scored(dev, mixed, graph.nil_below),
            topic_graph.best_scored(dev, cosines, 0),
        ),
    }
    found = list(topic_graph.graphs(dev, matches, vectors, graph.top))
    scores = Sweeps(
        **header(run, cached.hardware),
        chosen={"topics": chosen.topics, "keywords": chosen.keywords, "alphas": graph.alpha},
        topics={topics: varied(chosen.keywords, topics) for topics in ranges.topics},
        keywords={count: varied(count, chosen.topics) for count in ranges.keywords},
        alphas=alphas,
        variants=variants,
        agreement=agreement(found, ranges.long_graphs, graph.alpha, seed),
    )
    write_scores(scores, target)


def agreement(
    found: Sequence[topic_graph.Graph], count: int, alpha: float, seed: int
) -> Agreement | None:
    """Long graphs are made of the ambiguous mentions of consecutive texts."""
    nodes = [
        pair for g in found for pair in zip(g.matches, g.vectors, strict=True) if len(pair[0]) > 1
    ]
    if not count or not nodes:
        return None
    mentions = same = 0
    shortfall = 0.0
    for first in np.random.default_rng(seed).integers(len(nodes), size=count):
        chosen: list[tuple[np.ndarray, np.ndarray]] = []
        while math.prod(len(weights) for weights, _ in chosen) < _PAST_LIMIT:
            chosen.append(nodes[(first + len(chosen)) % len(nodes)])
        matches, vectors = zip(*chosen, strict=True)
        exact, rough = (max_weights(matches, vectors, limit) for limit in (2**62, EXACT_CHOICES))
        shortfall = max(shortfall, float(np.max(1 - np.concatenate(rough) / np.concatenate(exact))))
        links = zip(
            *(link_scores(matches, weights, alpha) for weights in (exact, rough)), strict=True
        )
        same += sum(int(one[other.argmax()] >= one.max() - 1e-12) for one, other in links)
        mentions += len(chosen)
    matches, vectors = zip(*(nodes[at % len(nodes)] for at in range(_LONG)), strict=True)
    seconds = timed(lambda: max_weights(matches, vectors))[1]
    return Agreement(
        graphs=count,
        mentions=mentions,
        same_link=same,
        largest_shortfall=shortfall,
        seconds_for_200=seconds,
    )
