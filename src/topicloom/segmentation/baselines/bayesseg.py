"""BayesSeg (Eisenstein and Barzilay 2008): each segment draws its words from a language model of
its own, which is integrated out under a symmetric Dirichlet prior."""

import math

import numpy as np
from numba import njit
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from topicloom.segmentation.baselines.base import WindowedBaseline
from topicloom.segmentation.baselines.settings import BayesSegSettings
from topicloom.segmentation.baselines.splitting import best_cuts, best_cuts_into, split_strengths
from topicloom.segmentation.baselines.terms import Terms

LOG_PRIOR_RANGE = math.log(1e-3), math.log(10)


class BayesSeg(WindowedBaseline[BayesSegSettings]):
    def segment(self, units: list[str], count: int | None) -> tuple[np.ndarray, np.ndarray]:
        terms = Terms.of(units)
        if not terms.names:
            return np.zeros(len(units)), np.zeros(0, dtype=np.int64)
        table, cuts = _decode(terms, self.settings.prior, count)
        for _ in range(self.settings.iterations):  # Viterbi EM
            previous = cuts
            table, cuts = _decode(terms, best_prior(terms, cuts), count)
            if np.array_equal(cuts, previous):
                break
        return split_strengths(table, cuts), cuts


def _decode(terms: Terms, prior: float, count: int | None) -> tuple[np.ndarray, np.ndarray]:
    table = log_likelihoods(terms.ids, terms.offsets, len(terms.names), prior)
    if count is not None:
        return table, best_cuts_into(table, count)
    # Utiyama and Isahara's prior on the count: a boundary costs what it takes to name its place.
    return table, best_cuts(table, math.log(len(terms.ids) + 1))


@njit(cache=True)
def log_likelihoods(ids: np.ndarray, offsets: np.ndarray, terms: int, prior: float) -> np.ndarray:
    """The Dirichlet compound multinomial likelihood of every run of units, built word by word."""
    units = len(offsets) - 1
    log_seen = np.log(np.arange(len(ids)) + prior)
    log_total = np.log(np.arange(len(ids)) + terms * prior)
    table = np.zeros((units + 1, units + 1))
    seen = np.zeros(terms, np.int64)
    for start in range(units):
        seen[:] = 0
        likelihood = 0.0
        for unit in range(start, units):
            for word in range(offsets[unit], offsets[unit + 1]):
                likelihood += log_seen[seen[ids[word]]] - log_total[word - offsets[start]]
                seen[ids[word]] += 1
            table[start, unit + 1] = likelihood
    return table


def best_prior(terms: Terms, cuts: np.ndarray) -> float:
    """The prior under which this segmentation is likeliest."""
    edges = terms.offsets[np.r_[0, cuts, terms.units]]
    counts, repeats = np.unique(terms.counts(edges).data, return_counts=True)
    sizes = np.diff(edges)

    def cost(log_prior: float) -> float:
        prior = math.exp(log_prior)
        mass = prior * len(terms.names)
        words = repeats @ (gammaln(counts + prior) - gammaln(prior))
        return (gammaln(sizes + mass) - gammaln(mass)).sum() - words

    return math.exp(minimize_scalar(cost, bounds=LOG_PRIOR_RANGE, options={"xatol": 1e-3}).x)
