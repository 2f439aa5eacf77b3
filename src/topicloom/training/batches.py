"""Batches of about equal token count."""

from collections.abc import Sequence

import numpy as np

_POOL = 2048  # examples sorted together: enough to pad little, few enough to stay random


def by_tokens(order: Sequence[int] | np.ndarray, sizes: np.ndarray, budget: int) -> list[list[int]]:
    """Cut `order` into batches whose padded size stays within `budget`. None is empty."""
    batches: list[list[int]] = []
    longest = 0
    for index in map(int, order):
        longest = max(longest, sizes[index])
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = sizes[index]
        batches[-1].append(index)
    return batches


def sorted_batches(sizes: np.ndarray, budget: int) -> list[list[int]]:
    """For inference: longest first, so that running out of memory happens at once."""
    return by_tokens(np.argsort(-sizes, kind="stable"), sizes, budget)


def shuffled_batches(sizes: np.ndarray, budget: int, rng: np.random.Generator) -> list[list[int]]:
    """One epoch of training batches."""
    order = rng.permutation(len(sizes))
    batches = []
    for first in range(0, len(order), _POOL):
        pool = order[first : first + _POOL]
        batches += by_tokens(pool[np.argsort(sizes[pool], kind="stable")], sizes, budget)
    return [batches[position] for position in rng.permutation(len(batches))]
