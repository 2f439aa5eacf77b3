"""C99 (Choi 2000): divisive clustering of a locally ranked sentence similarity matrix."""

import numpy as np
from numba import njit

from topicloom.segmentation.baselines.base import WindowedBaseline
from topicloom.segmentation.baselines.settings import C99Settings
from topicloom.segmentation.baselines.splitting import block_sums, strengths_in_order
from topicloom.segmentation.baselines.terms import Terms

SMOOTHING = np.array([1, 2, 4, 8, 4, 2, 1])


class C99(WindowedBaseline[C99Settings]):
    def segment(self, units: list[str], count: int | None) -> tuple[np.ndarray, np.ndarray]:
        terms = Terms.of(units)
        counts = terms.counts(terms.offsets)
        products = (counts @ counts.T).toarray()
        squares = np.maximum(products.diagonal(), 1)
        # Only the order matters, and squared cosines that are equal stay exactly equal.
        ranks = local_ranks(products**2 / np.outer(squares, squares), self.settings.mask_radius)
        gaps, gains = divide(block_sums(ranks))
        return strengths_in_order(gaps, gains), gaps[: self._splits_to_keep(gains)]

    def _splits_to_keep(self, gains: np.ndarray) -> int:
        """Splitting stops when the smoothed gain in density is no longer unusually high."""
        centred = slice(len(SMOOTHING) // 2, len(SMOOTHING) // 2 + len(gains))
        weights = np.convolve(np.ones(len(gains)), SMOOTHING)[centred]
        smooth = np.convolve(gains, SMOOTHING)[centred] / weights
        high = np.flatnonzero(smooth > smooth.mean() + self.settings.cutoff * smooth.std())
        return int(high[-1]) + 1 if len(high) else 0


@njit(cache=True)
def local_ranks(similarity: np.ndarray, radius: int) -> np.ndarray:
    """Each value's share of its neighbours that are lower."""
    size = len(similarity)
    ranks = np.zeros((size, size))
    for row in range(size):
        for column in range(row, size):
            if similarity[row, column] > 0:
                mask = similarity[
                    max(row - radius, 0) : row + radius + 1,
                    max(column - radius, 0) : column + radius + 1,
                ]
                lower = 0
                for value in mask.flat:
                    lower += value < similarity[row, column]
                ranks[row, column] = ranks[column, row] = lower / (mask.size - 1)
    return ranks


@njit(cache=True)
def divide(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every gap, in the order that most raises the density inside segments, with that gain."""
    units = len(sums) - 1
    starts, ends = np.zeros(units, np.int64), np.full(units, units)  # of the segment around a gap
    inside, area = sums[0, units], units**2
    gaps, gains = np.zeros(units - 1, np.int64), np.zeros(units - 1)
    for step in range(units - 1):
        best, best_inside, best_area = 0, -1.0, 1
        for gap in range(1, units):
            start, end = starts[gap], ends[gap]
            if start < gap:
                new_inside = inside + sums[start, gap] + sums[gap, end] - sums[start, end]
                new_area = area - 2 * (gap - start) * (end - gap)
                if new_inside / new_area > best_inside / best_area:
                    best, best_inside, best_area = gap, new_inside, new_area
        gaps[step], gains[step] = best, best_inside / best_area - inside / area
        inside, area = best_inside, best_area
        start, end = starts[best], ends[best]
        ends[start:best], starts[best:end] = best, best
    return gaps, gains
