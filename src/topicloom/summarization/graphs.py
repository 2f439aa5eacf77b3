"""A dialogue's structure as torch-geometric graphs.

A node is a run of turns (`turns`: its first, and the one after its last) or a phrase (`phrases`).
Every node has a loop, and every graph has a node, so attention always has something to read.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch

from topicloom.documents import Link
from topicloom.summarization.discourse.settings import RELATIONS
from topicloom.summarization.geometric import Data
from topicloom.summarization.settings import Graph
from topicloom.summarization.structures import Structure, Triple, action_nodes

# An edge's label is a discourse relation, or one of these two.
LOOP, REVERSE = len(RELATIONS), len(RELATIONS) + 1
LABELS = len(RELATIONS) + 2


def build_graph(kind: Graph, structure: Structure, turns: int) -> Data:
    if kind == "action":
        return phrase_graph(structure.triples)
    if kind == "discourse":
        return discourse_graph(structure.links, turns)
    return topic_graph(structure.topics, turns)


def phrase_graph(triples: Sequence[Triple]) -> Data:
    """A node for each phrase, in any case. A relation is joined to its subject and its object."""
    spellings = action_nodes(triples)
    node = {key: number for number, key in enumerate(spellings)}
    pairs = {
        frozenset(node[each.casefold()] for each in pair)
        for triple in triples
        for pair in pairwise(triple.phrases)
    }
    phrases = [*spellings.values()] or [""]
    edges = sorted((min(pair), max(pair), 0) for pair in pairs if len(pair) == 2)
    return _graph(len(phrases), edges, phrases=phrases)


def discourse_graph(links: Sequence[Link], turns: int) -> Data:
    edges = [(link.head, link.dependent, RELATIONS.index(link.relation)) for link in links]
    return _graph(turns, edges, turns=torch.tensor([*pairwise(range(turns + 1))]))


def topic_graph(starts: Sequence[int], turns: int) -> Data:
    """A node for each topic segment, joined to the next."""
    spans = [*pairwise(sorted({0, *starts, turns}))]
    edges = [(*pair, 0) for pair in pairwise(range(len(spans)))]
    return _graph(len(spans), edges, turns=torch.tensor(spans))


def rewired(graph: Data, rng: np.random.Generator) -> Data:
    """The same nodes and as many edges, with random ends and labels."""
    count, edges = graph.num_nodes, int((graph.edge_type == REVERSE).sum())
    sources = rng.integers(count, size=edges)
    targets = (sources + rng.integers(1, max(count, 2), size=edges)) % count
    labels = rng.integers(len(RELATIONS), size=edges)
    nodes = {key: graph[key] for key in ("turns", "phrases") if key in graph}
    return _graph(count, np.stack([sources, targets, labels], 1).tolist(), **nodes)


def _graph(count: int, edges: Iterable[Sequence[int]], **nodes: object) -> Data:
    rows = [(node, node, LOOP) for node in range(count)]
    for source, target, label in edges:
        rows += [(source, target, label), (target, source, REVERSE)]
    table = torch.tensor(rows).T.contiguous()
    return Data(edge_index=table[:2], edge_type=table[2], num_nodes=count, **nodes)
