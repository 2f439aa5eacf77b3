"""GraphSeg (Glavas, Nanni and Ponzetto 2016): segments from the cliques of a graph that joins
sentences whose words are related."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numba import njit

from topicloom.encoders.vocabulary import UNKNOWN, Vocabulary
from topicloom.errors import UserError
from topicloom.segmentation.baselines.base import WindowedBaseline
from topicloom.segmentation.baselines.settings import GraphSegSettings
from topicloom.segmentation.baselines.splitting import block_sums, split_strengths
from topicloom.segmentation.baselines.terms import Terms

REACH = 20  # units further apart are not compared
MAX_WORDS = 50  # content words of a unit that are aligned; alignment takes cubic time


class GraphSeg(WindowedBaseline[GraphSegSettings]):
    def __init__(self, settings: GraphSegSettings, seed: int, vocabulary: Vocabulary | None = None):
        if vocabulary is None:
            raise UserError(f"GraphSeg needs the word vectors of the encoder '{settings.words}'.")
        super().__init__(settings, seed, vocabulary)
        self._words = vocabulary

    def segment(self, units: list[str], count: int | None) -> tuple[np.ndarray, np.ndarray]:
        related = self.relatedness(units)
        compared = ~np.isnan(related)
        values = related[compared]
        edges = related > np.quantile(values, 1 - self.settings.edge_share)
        # Pairs that were not compared count as average, which is zero from here on.
        related = np.where(compared, related - values.mean(), 0)
        cuts = merge_small(clique_cuts(edges), related, self.settings.min_units)
        places = np.arange(len(units) + 1)
        cohesion = block_sums(related) / np.maximum(places - places[:, None], 1)
        return split_strengths(cohesion, cuts), cuts

    def relatedness(self, units: list[str]) -> np.ndarray:
        """Units x units; NaN for a unit with itself and for those out of reach."""
        terms = Terms.of(units, stem=False)
        rows = np.array(self._words.ids(terms.names), dtype=np.int64)
        known = rows != UNKNOWN
        vectors = (self._words.vectors[rows].astype(np.float32) - self._centre) * known[:, None]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        information = self._log_total - np.log1p(self._words.counts[rows] * known, dtype=float)
        sizes = np.diff(terms.offsets)
        ids = terms.ids[np.arange(len(terms.ids)) - terms.offsets[:-1].repeat(sizes) < MAX_WORDS]
        offsets = np.r_[0, sizes.clip(max=MAX_WORDS).cumsum()]
        return _relate(ids, offsets, vectors[ids], information[ids])

    @cached_property
    def _log_total(self) -> float:
        return float(np.log(self._words.counts.sum() + len(self._words.words)))

    @cached_property
    def _centre(self) -> np.ndarray:
        """Vectors from a small corpus share one direction, which makes all words look related."""
        return self._words.vectors.mean(axis=0, dtype=np.float32)


def clique_cuts(edges: np.ndarray) -> np.ndarray:
    """Neighbours in one maximal clique form a segment; neighbouring segments that share a clique
    are joined. Two units share a maximal clique exactly when an edge joins them, so no clique
    needs to be listed."""
    starts = [0, *(1 + np.flatnonzero(~edges.diagonal(1))).tolist(), len(edges)]
    cuts = [
        cut
        for (start, cut), (_, end) in pairwise(pairwise(starts))
        if min(cut - start, end - cut) == 1 or not edges[start:cut, cut:end].any()
    ]
    return np.array(cuts, dtype=np.int64)


def merge_small(cuts: np.ndarray, related: np.ndarray, min_units: int) -> np.ndarray:
    """From left to right, join each short segment to the neighbour it is more related to."""
    starts = [0, *cuts.tolist(), len(related)]
    at = 0
    while at < len(starts) - 1 and len(starts) > 2:
        start, end = starts[at : at + 2]
        if end - start >= min_units:
            at += 1
            continue
        rows = related[start:end]
        before = rows[:, starts[at - 1] : start].mean() if start > 0 else -np.inf
        after = rows[:, end : starts[at + 2]].mean() if end < len(related) else -np.inf
        del starts[at if before >= after else at + 1]
    return np.array(starts[1:-1], dtype=np.int64)


@njit(cache=True)
def _relate(
    ids: np.ndarray, offsets: np.ndarray, vectors: np.ndarray, information: np.ndarray
) -> np.ndarray:
    units = len(offsets) - 1
    related = np.full((units, units), np.nan)
    for unit in range(units - 1):
        stop = min(unit + 1 + REACH, units)
        first, last = offsets[unit], offsets[unit + 1]
        weights = vectors[first:last] @ vectors[last : offsets[stop]].T
        for row in range(first, last):
            for column in range(last, offsets[stop]):
                # A word without a vector still matches itself.
                cosine = 1 if ids[row] == ids[column] else weights[row - first, column - last]
                weight = cosine * min(information[row], information[column])
                weights[row - first, column - last] = weight
        for other in range(unit + 1, stop):
            pairs = weights[:, offsets[other] - last : offsets[other + 1] - last]
            rows, columns = pairs.shape
            value = 0.0
            if pairs.size:
                aligned = best_alignment(pairs if rows <= columns else pairs.T)
                value = aligned * (1 / rows + 1 / columns) / 2
            related[unit, other] = related[other, unit] = value
    return related


@njit(cache=True)
def best_alignment(weights: np.ndarray) -> float:
    """The greatest total weight that gives each row a column of its own (the Hungarian method).

    scipy's solver can't be called from compiled code, and there are millions of tiny problems.
    """
    rows, columns = weights.shape
    row_price, column_price = np.zeros(rows), np.zeros(columns + 1)
    owner = np.full(columns + 1, -1)  # the last column is a dummy from which each search starts
    via, slack = np.zeros(columns, np.int64), np.zeros(columns)
    visited = np.zeros(columns + 1, np.bool_)
    for new_row in range(rows):
        column, owner[columns] = columns, new_row
        slack[:], visited[:] = np.inf, False
        while owner[column] >= 0:
            visited[column] = True
            row, step, nearest = owner[column], np.inf, 0
            for other in range(columns):
                if not visited[other]:
                    cost = -weights[row, other] - row_price[row] - column_price[other]
                    if cost < slack[other]:
                        slack[other], via[other] = cost, column
                    if slack[other] < step:
                        step, nearest = slack[other], other
            for other in range(columns + 1):
                if visited[other]:
                    row_price[owner[other]] += step
                    column_price[other] -= step
                else:
                    slack[other] -= step
            column = nearest
        while column != columns:
            owner[column] = owner[via[column]]
            column = via[column]
    return column_price[-1].item()  # the dummy's price has gathered the cost of every step
