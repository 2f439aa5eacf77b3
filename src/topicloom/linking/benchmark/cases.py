"""The job behind Figures 3 and 7. It quotes texts, so it runs on the model-written sample alone."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.matches import Matches
from topicloom.linking.benchmark.relatedness import Relatedness
from topicloom.linking.benchmark.runs import header
from topicloom.linking.graph import link_scores, max_weights
from topicloom.linking.questions import Question
from topicloom.linking.scores import Case, Cases, Node
from topicloom.linking.settings import GraphSettings
from topicloom.linking.topic_graph import Graph, graphs
from topicloom.provenance import write_scores

_MAX_MENTIONS = 3  # that a picture has room for


def find_cases(
    run: dict[str, Any],
    corpus: Path,
    gists: Sequence[Path],
    topics: Path,
    matched: Sequence[Path],
    target: Path,
) -> None:
    data, settings, cached = Data(corpus), GraphSettings(**run["graph"]), Matches(matched)
    dev, test = list(data.questions("dev")), list(data.questions("test"))
    related = Relatedness.load(topics, data.gists(gists), run["topics"]["keywords"])
    vectors = related.vectors(dev + test)
    cases = [
        _case(graph, questions, data, settings.alpha)
        for questions, read in ((dev, cached.reader("dev")), (test, cached.reader("test")))
        for graph in graphs(questions, read(questions), vectors, settings.top)
        if len(graph.positions) <= _MAX_MENTIONS
    ]
    errors = [
        (case.model_copy(update={"shown": place}), max(nodes, key=lambda node: node.link))
        for case in cases
        for place, nodes in enumerate(case.nodes)
        if any(node.gold for node in nodes) and not max(nodes, key=lambda node: node.link).gold
    ]

    def like_the_papers(error: tuple[Case, Node]) -> tuple[bool, float]:
        """A sure choice of the wrong one among entities of one type."""
        case, chosen = error
        return any(
            node.gold and node.type == chosen.type for node in case.nodes[case.shown]
        ), chosen.link

    # The graph is chosen by its size alone, never by whether it is right.
    largest = max(cases, key=lambda case: (len(case.nodes), len(case.edges)), default=None)
    error = max(errors, key=like_the_papers)[0] if errors else None
    write_scores(Cases(**header(run, cached.hardware), graph=largest, error=error), target)


def _case(graph: Graph, questions: list[Question], data: Data, alpha: float) -> Case:
    asked = [questions[position] for position in graph.positions]
    links = link_scores(graph.matches, max_weights(graph.matches, graph.vectors), alpha)
    nodes = [
        [
            Node(
                name=entity.name,
                type=entity.type,
                description=entity.description,
                match=round(match, 4),
                link=round(link, 4),
                gold=entity.id == question.span.gold,
            )
            for entity, match, link in zip(
                map(data.entities.__getitem__, ids), matches, own, strict=True
            )
        ]
        for question, ids, matches, own in zip(
            asked, graph.entities, graph.matches, links, strict=True
        )
    ]
    weights, vectors = np.concatenate(graph.matches), np.concatenate(graph.vectors)
    edges = vectors @ vectors.T
    numbers = np.split(np.arange(len(weights)), np.cumsum([len(own) for own in nodes])[:-1])
    best = max(
        map(list, product(*numbers)),
        key=lambda choice: weights[choice].sum() + np.triu(edges[np.ix_(choice, choice)], 1).sum(),
    )
    mentions = [question.mention for question in asked]
    return Case(
        text=asked[0].passage.text,
        mentions=mentions,
        nodes=nodes,
        edges=edges.round(4).tolist(),
        best=best,
    )
