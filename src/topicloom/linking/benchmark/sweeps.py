"""The jobs behind Figures 4 to 6 and the paper's side claims. They read the dev set alone."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from topicloom.corpora.shards import Shard
from topicloom.integrity import reading
from topicloom.linking import metrics, topic_graph
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.matches import Matches
from topicloom.linking.benchmark.relatedness import Documents, Relatedness
from topicloom.linking.benchmark.runs import header, timed
from topicloom.linking.graph import EXACT_CHOICES, link_scores, max_weights
from topicloom.linking.keywords import content_words, text_rank
from topicloom.linking.questions import Answer, Question
from topicloom.linking.scores import Agreement, Counts, Point, Sweeps
from topicloom.linking.settings import GraphSettings, SweepSettings, TopicSettings
from topicloom.linking.topics import TopicModel
from topicloom.provenance import write_scores

_HELD_OUT = 10  # one entity in so many is kept from LDA, for the perplexity
_MAX_HELD_OUT = 5000  # that it is measured on
_MAX_MENTIONS = 5000  # that long graphs are made of
_PAST_LIMIT = 3**13  # choices, at least, of a graph on which the two searches are compared
_LONG = 200  # ambiguous mentions of the graph that is timed

Setting = tuple[int | None, int]  # the numbers of keywords and topics
Mention = tuple[np.ndarray, np.ndarray]  # its nodes' match scores and topic vectors


class Swept(BaseModel):
    """One shard's settings. The first shard has the usual one, and what is varied under it."""

    hardware: str
    points: list[tuple[Setting, Point]] = []
    alphas: dict[float, Point] = {}
    text_topics: Point | None = None
    agreement: Agreement | None = None


class _Marks:
    """The counts behind a `Point`."""

    def __init__(self) -> None:
        self.every = self.ambiguous = self.alone = Counts.zero()

    def add(self, dev: list[Question], answers: list[Answer], alone: list[Answer]) -> None:
        def ambiguous(own: list[Answer]) -> Counts:
            marked = zip(dev, own, strict=True)
            return metrics.links((q, a) for q, a in marked if len(q.candidates) > 1)

        self.every += metrics.links(zip(dev, answers, strict=True))
        self.ambiguous += ambiguous(answers)
        self.alone += ambiguous(alone)

    def point(self, perplexity: float | None = None) -> Point:
        return Point(
            f1=self.every.f1,
            ambiguous=self.ambiguous.recall,
            topic_alone=self.alone.recall,
            perplexity=perplexity,
        )


def sweep(
    run: dict[str, Any], corpus: Path, gists: Sequence[Path], matched: Sequence[Path], target: Path
) -> None:
    """The shards take the settings in turn, since each setting needs an LDA model of its own."""
    chosen, ranges = TopicSettings(**run["topics"]), SweepSettings(**run["sweeps"])
    data, cached, graph = Data(corpus), Matches(matched), GraphSettings(**run["graph"])
    described, swept, seed = data.gists(gists), Swept(hardware=cached.hardware), run["seed"]

    def measure(keywords: int | None, topics: int) -> Point:
        fitted, held_out = (
            Documents(described.lines, chosen.max_entities, keywords, test)
            for test in (lambda place: place % _HELD_OUT > 0, lambda place: place % _HELD_OUT == 0)
        )
        model = TopicModel.fit(fitted, topics, chosen.passes, seed)
        related, read = Relatedness(model, described, keywords), cached.reader("dev")
        usual = (keywords, topics) == (chosen.keywords, chosen.topics)
        alphas = dict.fromkeys([graph.alpha, *ranges.alphas * usual])
        marks, by_text, mentions = defaultdict[float, _Marks](_Marks), _Marks(), list[Mention]()
        for dev in data.batches("dev"):
            matches, vectors = read(dev), related.vectors(dev)
            alone = topic_graph.topic_alone(dev, vectors, graph)
            for alpha in alphas:
                own = graph.model_copy(update={"alpha": alpha})
                marks[alpha].add(dev, topic_graph.link(dev, matches, vectors, own), alone)
            if usual:
                texts = model.vectors([_keywords(q, data)[:keywords] for q in dev])
                by_text.add(dev, *_by_text_topics(dev, matches, vectors, texts, graph))
                found = _ambiguous(topic_graph.graphs(dev, matches, vectors, graph.top))
                mentions += islice(found, _MAX_MENTIONS - len(mentions))
        if usual:
            swept.alphas = {alpha: marks[alpha].point() for alpha in ranges.alphas}
            swept.text_topics = by_text.point()
            swept.agreement = agreement(mentions, ranges.long_graphs, graph.alpha, seed)
        return marks[graph.alpha].point(model.perplexity([*islice(held_out, _MAX_HELD_OUT)], seed))

    settings: list[Setting] = [
        *((chosen.keywords, topics) for topics in (chosen.topics, *ranges.topics)),
        *((keywords, chosen.topics) for keywords in (None, *ranges.keywords)),
    ]
    shard = Shard(*run["shard"])
    for setting in [*dict.fromkeys(settings)][shard.number :: shard.total]:
        swept.points.append((setting, measure(*setting)))
    write_scores(swept, target)


def join_sweeps(run: dict[str, Any], files: Sequence[Path], target: Path) -> None:
    chosen, ranges = TopicSettings(**run["topics"]), SweepSettings(**run["sweeps"])
    shards = []
    for file in files:
        with reading(file):
            shards.append(Swept.model_validate_json(file.read_bytes()))
    first, points = shards[0], dict(pair for shard in shards for pair in shard.points)
    assert first.text_topics
    alpha = GraphSettings(**run["graph"]).alpha
    scores = Sweeps(
        **header(run, first.hardware),
        chosen={"topics": chosen.topics, "keywords": chosen.keywords, "alphas": alpha},
        topics={topics: points[chosen.keywords, topics] for topics in ranges.topics},
        keywords={count: points[count, chosen.topics] for count in ranges.keywords},
        alphas=first.alphas,
        variants={
            "text_rank": points[chosen.keywords, chosen.topics],
            "all_words": points[None, chosen.topics],
            "text_topics": first.text_topics,
        },
        agreement=first.agreement,
    )
    write_scores(scores, target)


def _keywords(question: Question, data: Data) -> list[str]:
    return [*text_rank(content_words(question.passage.text, data.entities.names)[0])]


def _by_text_topics(
    dev: list[Question],
    matches: list[np.ndarray],
    vectors: topic_graph.Vectors,
    texts: np.ndarray,
    graph: GraphSettings,
) -> tuple[list[Answer], list[Answer]]:
    """The paper tried a text's own topics against each candidate's, in place of the graph.
    These are its answers with the match scores, and without."""
    cosines = [
        np.array([vectors[entity] @ text for entity in question.candidates])
        for question, text in zip(dev, texts, strict=True)
    ]
    mixed = [(1 - graph.alpha) * m + graph.alpha * c for m, c in zip(matches, cosines, strict=True)]
    return (
        topic_graph.best_scored(dev, mixed, graph.nil_below),
        topic_graph.best_scored(dev, cosines, 0),
    )


def _ambiguous(graphs: Iterator[topic_graph.Graph]) -> Iterator[Mention]:
    mentions = (pair for own in graphs for pair in zip(own.matches, own.vectors, strict=True))
    return (mention for mention in mentions if len(mention[0]) > 1)


def agreement(nodes: Sequence[Mention], count: int, alpha: float, seed: int) -> Agreement | None:
    """Long graphs are made of the ambiguous mentions of consecutive texts."""
    if not count or not nodes:
        return None
    mentions = same = 0
    shortfall = 0.0
    for first in np.random.default_rng(seed).integers(len(nodes), size=count):
        chosen: list[Mention] = []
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
