"""Algorithm 1: the heaviest choice of one candidate per mention that contains each candidate.

A mention is given as its candidates' weights and their topic vectors, whose dot products are the
edges. So mentions that are held fixed act on the others only through the sum of their vectors.
"""

import math
from collections.abc import Sequence

import numpy as np

EXACT_CHOICES = 3**12
_BLOCK_CHOICES = 3**6
_TOPIC_STARTS = 6
_MAX_SWEEPS = 8

Arrays = Sequence[np.ndarray]


def link_scores(matches: Arrays, weights: Arrays, alpha: float) -> list[np.ndarray]:
    """Equation 3, as reconstructed, from the match scores and maxWeights of e mentions."""
    terms = len(matches) * (len(matches) + 1) / 2  # e nodes and e(e-1)/2 edges
    return [
        (1 - alpha) * match + alpha * weight / terms
        for match, weight in zip(matches, weights, strict=True)
    ]


def max_weights(weights: Arrays, vectors: Arrays, limit: int = EXACT_CHOICES) -> list[np.ndarray]:
    """maxWeight of every candidate: exact up to `limit` choices, and a lower bound beyond it."""
    ambiguous = [mention for mention, weight in enumerate(weights) if len(weight) > 1]
    if sum(math.log(len(weights[mention])) for mention in ambiguous) <= math.log(limit) + 1e-9:
        return _exact(weights, vectors, ambiguous)
    popular = np.argsort(-sum((vector.max(0) for vector in vectors), np.zeros(1)))
    starts = [[int(weight.argmax()) for weight in weights]]
    for topic in popular[:_TOPIC_STARTS]:
        starts.append([int(vector[:, topic].argmax()) for vector in vectors])
    blocks, best = _blocks(ambiguous, weights), [np.full(len(own), -np.inf) for own in weights]
    for choice in starts:
        _ascend(weights, vectors, choice, blocks, best)
    return best


def _exact(weights: Arrays, vectors: Arrays, ambiguous: list[int]) -> list[np.ndarray]:
    free = [weights[mention] for mention in ambiguous]
    free_vectors = [vectors[mention] for mention in ambiguous]
    fixed = [mention for mention, weight in enumerate(weights) if len(weight) == 1]
    total = 0.0
    if fixed:
        chosen = np.concatenate([vectors[mention] for mention in fixed], dtype=np.float64)
        total = _weight([weights[mention][0] for mention in fixed], chosen)
        pull = chosen.sum(0)
        free = [own + vector @ pull for own, vector in zip(free, free_vectors, strict=True)]
    best = _maxima(_totals(free, free_vectors, total), free)
    if fixed:
        total = best[0].max() if best else total
    found = dict(zip(ambiguous, best, strict=True))
    return [found[m] if m in found else np.array([total]) for m in range(len(weights))]


def _blocks(mentions: list[int], weights: Arrays) -> list[list[int]]:
    blocks: list[list[int]] = [[]]
    choices = 1
    for mention in mentions:
        if blocks[-1] and choices * len(weights[mention]) > _BLOCK_CHOICES:
            blocks.append([])
            choices = 1
        blocks[-1].append(mention)
        choices *= len(weights[mention])
    return blocks


def _ascend(
    weights: Arrays, vectors: Arrays, choice: list[int], blocks: list[list[int]], best: Arrays
) -> None:
    """Solve each block exactly in turn, the rest fixed, and raise `best` to every total met."""
    chosen = np.array([vector[at] for vector, at in zip(vectors, choice, strict=True)], np.float64)
    pull = chosen.sum(0)
    total = _weight([weight[at] for weight, at in zip(weights, choice, strict=True)], chosen)
    for _ in range(_MAX_SWEEPS if len(blocks) > 1 else 1):
        before = total
        for block in blocks:
            pull -= chosen[block].sum(0)
            free = [weights[mention] + vectors[mention] @ pull for mention in block]
            totals = _totals(free, [vectors[m] for m in block]).reshape([*map(len, free)])
            totals += total - totals[tuple(choice[mention] for mention in block)]
            picks = np.unravel_index(totals.argmax(), totals.shape)
            for mention, pick, maxima in zip(block, picks, _maxima(totals, free), strict=True):
                np.maximum(best[mention], maxima, out=best[mention])
                choice[mention], chosen[mention] = int(pick), vectors[mention][pick]
            total = float(totals[picks])
            pull += chosen[block].sum(0)
        if total < before + 1e-9:
            break
    for bound, at in zip(best, choice, strict=True):
        bound[at] = max(bound[at], total)


def _weight(weights: Sequence[float], vectors: np.ndarray) -> float:
    """Of these nodes, with the edges between all pairs of them."""
    pull = vectors.sum(0)
    return sum(map(float, weights)) + float(pull @ pull - (vectors**2).sum()) / 2


def _totals(weights: Arrays, vectors: Arrays, base: float = 0) -> np.ndarray:
    """`base` plus the weight of every choice. The last mention's candidate varies fastest."""
    totals = np.array([base], np.float64)
    if not weights:
        return totals
    # What each node of the mentions yet to come would add to each choice so far.
    gains, stacked = np.concatenate(weights, dtype=np.float64)[:, None], np.concatenate(vectors)
    for own in reversed(vectors):
        rest = len(gains) - len(own)
        totals = (gains[rest:] + totals).ravel()
        if rest:
            edges = stacked[:rest].dot(own.T)
            gains = (gains[:rest, None] + edges[:, :, None]).reshape(rest, -1)
    return totals


def _maxima(totals: np.ndarray, weights: Arrays) -> list[np.ndarray]:
    """For each mention, the highest total with each of its candidates."""
    if len(weights) < 2:
        return [totals.ravel() for _ in weights]
    half = len(weights) // 2
    table = totals.reshape(math.prod(map(len, weights[:half])), -1)
    highest = np.maximum.reduce
    return _maxima(highest(table, 1), weights[:half]) + _maxima(highest(table, 0), weights[half:])
