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
    best = [np.full(len(weight), -np.inf) for weight in weights]
    starts = [[int(weight.argmax()) for weight in weights]]
    if sum(math.log(len(weights[mention])) for mention in ambiguous) <= math.log(limit) + 1e-9:
        blocks = [ambiguous]
    else:
        blocks = _blocks(ambiguous, weights)
        popular = np.argsort(-sum((vector.max(0) for vector in vectors), np.zeros(1)))
        for topic in popular[:_TOPIC_STARTS]:
            starts.append([int(vector[:, topic].argmax()) for vector in vectors])
    for choice in starts if weights else ():
        _ascend(weights, vectors, choice, blocks, best)
    return best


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
    total = sum(float(weight[at]) for weight, at in zip(weights, choice, strict=True))
    total += (pull @ pull - (chosen**2).sum()) / 2
    for _ in range(_MAX_SWEEPS if len(blocks) > 1 else 1):
        before = total
        for block in filter(None, blocks):
            pull -= chosen[block].sum(0)
            totals = _totals(
                [weights[m] + vectors[m] @ pull for m in block], [vectors[m] for m in block]
            )
            totals += total - totals[tuple(choice[mention] for mention in block)]
            picks = np.unravel_index(totals.argmax(), totals.shape)
            for mention, pick in zip(block, picks, strict=True):
                np.maximum(best[mention], totals.reshape(len(totals), -1).max(1), out=best[mention])
                totals = totals.max(0)
                choice[mention], chosen[mention] = int(pick), vectors[mention][pick]
            total = float(totals)
            pull += chosen[block].sum(0)
        if total < before + 1e-9:
            break
    for bound, at in zip(best, choice, strict=True):
        bound[at] = max(bound[at], total)


def _totals(weights: Arrays, vectors: Arrays) -> np.ndarray:
    """The weight of every choice, with an axis for each mention."""
    totals = np.zeros(())
    for mention, added in enumerate(weights):
        for earlier in vectors[:mention]:
            added = added[..., None, :] + earlier @ vectors[mention].T
        totals = totals[..., None] + added
    return totals
