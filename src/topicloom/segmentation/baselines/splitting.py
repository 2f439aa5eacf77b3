"""Segmentations from a table, where table[start, end] is what units start to end are worth
as one segment."""

import numpy as np
from numba import njit


def block_sums(matrix: np.ndarray) -> np.ndarray:
    """The table of the sums of the square blocks on a symmetric matrix's diagonal."""
    running = np.zeros((len(matrix) + 1, len(matrix) + 1))
    running[1:, 1:] = matrix.cumsum(axis=0).cumsum(axis=1)
    corners = running.diagonal()
    return corners[:, None] + corners[None, :] - 2 * running


@njit(cache=True)
def best_cuts(table: np.ndarray, penalty: float) -> np.ndarray:
    """The segmentation of the highest worth, when each segment costs `penalty`."""
    units = len(table) - 1
    worth = np.full(units + 1, -np.inf)
    worth[0] = 0
    previous = np.zeros(units + 1, np.int64)
    for start in range(units):
        for end in range(start + 1, units + 1):
            candidate = worth[start] + table[start, end] - penalty
            if candidate > worth[end]:
                worth[end], previous[end] = candidate, start
    chosen = np.zeros(units, np.bool_)
    cut = previous[units]
    while cut > 0:
        chosen[cut] = True
        cut = previous[cut]
    return np.flatnonzero(chosen)


@njit(cache=True)
def best_cuts_into(table: np.ndarray, count: int) -> np.ndarray:
    """The segmentation of the highest worth among those with `count` segments."""
    units = len(table) - 1
    worth = np.full((count + 1, units + 1), -np.inf)
    worth[0, 0] = 0
    previous = np.zeros((count + 1, units + 1), np.int64)
    for made in range(count):
        for start in range(made, units):
            for end in range(start + 1, units - (count - made) + 2):
                candidate = worth[made, start] + table[start, end]
                if candidate > worth[made + 1, end]:
                    worth[made + 1, end], previous[made + 1, end] = candidate, start
    cuts = np.zeros(count - 1, np.int64)
    cut = units
    for made in range(count, 1, -1):
        cut = previous[made, cut]
        cuts[made - 2] = cut
    return cuts


def split_strengths(table: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Rank every gap by splitting greedily, first at `cuts` and then anywhere.

    A gap is judged with the better ones already cut, so it gains nothing from lying beside one.
    """
    return strengths_in_order(*_greedy_splits(table, cuts))


def strengths_in_order(gaps: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Strengths that fall strictly in the order of `gaps`, yet stay on the scale of `gains`, so
    that those of different windows can be compared."""
    strengths = np.zeros(len(gaps) + 1)
    strengths[gaps] = np.minimum.accumulate(gains) - 1e-9 * np.arange(len(gaps))
    return strengths


@njit(cache=True)
def _greedy_splits(table: np.ndarray, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    units = len(table) - 1
    starts, ends = np.zeros(units, np.int64), np.full(units, units)  # of the segment around a gap
    allowed = np.zeros(units, np.bool_)
    allowed[cuts] = True
    gaps, gains = np.zeros(units - 1, np.int64), np.full(units - 1, -np.inf)
    for step in range(units - 1):
        for gap in range(1, units):
            start, end = starts[gap], ends[gap]
            if start < gap and (allowed[gap] or step >= len(cuts)):
                gain = table[start, gap] + table[gap, end] - table[start, end]
                if gain > gains[step]:
                    gaps[step], gains[step] = gap, gain
        gap = gaps[step]
        start, end = starts[gap], ends[gap]
        ends[start:gap], starts[gap:end] = gap, gap
    return gaps, gains
