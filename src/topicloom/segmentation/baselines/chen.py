"""The ordered topic model of Chen, Branavan, Barzilay and Karger (2009).

Each document draws a bag of topics, one per unit, and an order of the topics from a Generalized
Mallows Model that the collection shares. The bag, sorted into that order, assigns the units, so
each topic is one segment. Word and topic distributions are integrated out.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import gammaln

from topicloom.documents import Segmented
from topicloom.segmentation.baselines.base import Baseline, from_strengths
from topicloom.segmentation.baselines.settings import OrderedTopicsSettings, TextTilingSettings
from topicloom.segmentation.baselines.terms import Terms
from topicloom.segmentation.baselines.texttiling import tile
from topicloom.segmentation.predictions import Prediction

DISPERSIONS = np.linspace(0.005, 8, 800)  # the grid that each dispersion is sampled on


class OrderedTopics(Baseline[OrderedTopicsSettings]):
    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        if not documents:
            return []
        texts = [Terms.of(document.units) for document in documents]
        sampler = Sampler(texts, self.settings, self.seed)
        assigned = sampler.state.assigned
        times_cut = np.zeros(len(assigned))
        for iteration in range(self.settings.iterations):
            sampler.sweep()
            if iteration >= self.settings.iterations // 2:
                times_cut[1:] += assigned[1:] != assigned[:-1]
        predictions = []
        spans = pairwise(sampler.state.document_offsets)
        for document, text, (first, last) in zip(documents, texts, spans, strict=True):
            # Most gaps are never cut. TextTiling's strengths, from -1 to 2, rank those.
            strengths = times_cut[first:last] + tile(text, TextTilingSettings())[0] / 4
            cuts = 1 + np.flatnonzero(np.diff(assigned[first:last]))
            predictions.append(from_strengths(strengths, cuts, self.given_count(document)))
        return predictions


class State(NamedTuple):
    ids: np.ndarray  # the collection's words, end to end
    unit_offsets: np.ndarray  # into ids
    document_offsets: np.ndarray  # into the units
    draws: np.ndarray  # per unit: the bags of topics, in no order
    inversions: np.ndarray  # documents x topics: how many later topics come before this one
    assigned: np.ndarray  # per unit: its topic
    counts: np.ndarray  # terms x topics
    totals: np.ndarray  # words per topic
    log_count: np.ndarray  # log(n + word prior)
    log_gamma_total: np.ndarray  # log Gamma(n + terms * word prior)


class Sampler:
    """Collapsed Gibbs sampling. It starts with random bags, all in the canonical order."""

    def __init__(self, texts: list[Terms], settings: OrderedTopicsSettings, seed: int):
        self.settings = settings
        self.generator = np.random.default_rng(seed)
        self.dispersions = np.full(settings.topics, settings.dispersion_prior)
        numbers: dict[str, int] = {}
        renumbered = [
            np.array([numbers.setdefault(name, len(numbers)) for name in text.names], int)[text.ids]
            for text in texts
        ]
        ids, terms = np.concatenate(renumbered), max(len(numbers), 1)
        sizes = np.concatenate([np.diff(text.offsets) for text in texts])
        bags = [self.generator.integers(settings.topics, size=text.units) for text in texts]
        assigned = np.concatenate([np.sort(bag) for bag in bags])
        counts = np.zeros((terms, settings.topics), dtype=np.int32)
        np.add.at(counts, (ids, assigned.repeat(sizes)), 1)
        self.state = State(
            ids=ids,
            unit_offsets=np.r_[0, sizes.cumsum()],
            document_offsets=np.cumsum([0, *map(len, bags)]),
            draws=np.concatenate(bags),
            inversions=np.zeros((len(texts), settings.topics), dtype=np.int64),
            assigned=assigned,
            counts=counts,
            totals=counts.sum(axis=0, dtype=np.int64),
            log_count=np.log(np.arange(counts.sum(axis=1).max()) + settings.word_prior),
            log_gamma_total=gammaln(np.arange(len(ids) + 1) + terms * settings.word_prior),
        )

    def sweep(self) -> None:
        resample_documents(self.state, self.dispersions, self.settings.topic_prior, self.generator)
        self.resample_dispersions()

    def resample_dispersions(self) -> None:
        """The prior is conjugate: it acts as documents with the inversions that it expects."""
        documents, topics = self.state.inversions.shape
        choices = topics - np.arange(topics)[:, None]
        prior, weight = self.settings.dispersion_prior, self.settings.dispersion_weight * documents
        expected = 1 / np.expm1(prior) - choices / np.expm1(choices * prior)
        inversions = self.state.inversions.sum(axis=0)[:, None] + weight * expected
        log_normaliser = np.log(np.expm1(-choices * DISPERSIONS) / np.expm1(-DISPERSIONS))
        log_density = -DISPERSIONS * inversions - (documents + weight) * log_normaliser
        noise = self.generator.gumbel(size=log_density.shape)
        self.dispersions = DISPERSIONS[(log_density + noise).argmax(axis=1)]


@njit(cache=True)
def resample_documents(
    state: State, dispersions: np.ndarray, topic_prior: float, generator: np.random.Generator
) -> None:
    for document, inversions in enumerate(state.inversions):
        first, last = state.document_offsets[document], state.document_offsets[document + 1]
        bag = np.zeros(len(inversions), np.int64)
        for topic in state.draws[first:last]:
            bag[topic] += 1
        _resample_bag(state, first, last, bag, topic_order(inversions), topic_prior, generator)
        _resample_order(state, first, bag, inversions, dispersions, generator)


@njit(cache=True)
def _resample_bag(
    state: State,
    first: int,
    last: int,
    bag: np.ndarray,
    order: np.ndarray,
    topic_prior: float,
    generator: np.random.Generator,
) -> None:
    """Passing a draw to the next topic in the order moves one boundary by one unit, so every
    choice is scored by walking the draw along the order."""
    topics = len(order)
    places = np.argsort(order)
    ends = first + np.cumsum(bag[order])
    log_posterior = np.zeros(topics)
    for draw in range(first, last):
        place = places[state.draws[draw]]
        bag[order[place]] -= 1
        _walk(state, order, ends, place, 0)
        likelihood = 0.0
        for place in range(topics):
            likelihood += _walk(state, order, ends, max(place - 1, 0), place)
            log_posterior[place] = likelihood + np.log(bag[order[place]] + topic_prior)
        place = _choose(log_posterior, generator)
        _walk(state, order, ends, topics - 1, place)
        state.draws[draw] = order[place]
        bag[order[place]] += 1


@njit(cache=True, inline="always")
def _walk(state: State, order: np.ndarray, ends: np.ndarray, origin: int, target: int) -> float:
    change = 0.0
    for place in range(origin, target):
        ends[place] -= 1
        change += _reassign(state, ends[place], order[place + 1])
    for place in range(origin - 1, target - 1, -1):
        change += _reassign(state, ends[place], order[place])
        ends[place] += 1
    return change


@njit(cache=True)
def _resample_order(
    state: State,
    first: int,
    bag: np.ndarray,
    inversions: np.ndarray,
    dispersions: np.ndarray,
    generator: np.random.Generator,
) -> None:
    for topic in range(len(bag) - 1):
        log_posterior = np.zeros(len(bag) - topic)
        likelihood = 0.0
        for value in range(len(log_posterior)):
            inversions[topic] = value
            likelihood += _lay_out(state, first, bag, inversions)
            log_posterior[value] = likelihood - dispersions[topic] * value
        inversions[topic] = _choose(log_posterior, generator)
        _lay_out(state, first, bag, inversions)


@njit(cache=True)
def _lay_out(state: State, first: int, bag: np.ndarray, inversions: np.ndarray) -> float:
    change = 0.0
    for topic in topic_order(inversions):
        for unit in range(first, first + bag[topic]):
            if state.assigned[unit] != topic:
                change += _reassign(state, unit, topic)
        first += bag[topic]
    return change


@njit(cache=True)
def topic_order(inversions: np.ndarray) -> np.ndarray:
    """The permutation in which inversions[t] of the topics after t come before it."""
    order = np.zeros(len(inversions), np.int64)
    for placed, topic in enumerate(range(len(inversions) - 1, -1, -1)):
        for place in range(placed, inversions[topic], -1):
            order[place] = order[place - 1]
        order[inversions[topic]] = topic
    return order


@njit(cache=True, inline="always")
def _reassign(state: State, unit: int, topic: int) -> float:
    """Give a unit another topic, and return the change in the collection's log likelihood."""
    old, counts, totals = state.assigned[unit], state.counts, state.totals
    first, last = state.unit_offsets[unit], state.unit_offsets[unit + 1]
    change = state.log_gamma_total[totals[old]] + state.log_gamma_total[totals[topic]]
    for word in range(first, last):
        term = state.ids[word]
        counts[term, old] -= 1
        change += state.log_count[counts[term, topic]] - state.log_count[counts[term, old]]
        counts[term, topic] += 1
    totals[old] -= last - first
    totals[topic] += last - first
    state.assigned[unit] = topic
    return change - state.log_gamma_total[totals[old]] - state.log_gamma_total[totals[topic]]


@njit(cache=True)
def _choose(log_weights: np.ndarray, generator: np.random.Generator) -> int:
    running = np.exp(log_weights - log_weights.max()).cumsum()
    return int(np.searchsorted(running, generator.random() * running[-1]))
