"""MUC, B-cubed and CEAF-e as the CoNLL-2012 reference scorer defines them (Pradhan et al. 2014)."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

Clusters = Sequence[Collection[Hashable]]
MEASURES = ("MUC", "B³", "CEAF-e")


def coreference_counts(key: Clusters, response: Clusters) -> np.ndarray:
    """Measures x (recall, precision) x (numerator, denominator). Documents' counts add up."""
    found_in = {mention: column for column, cluster in enumerate(response) for mention in cluster}
    shared = np.zeros((len(key), len(response)))
    for row, cluster in enumerate(key):
        for mention in found_in.keys() & set(cluster):
            shared[row, found_in[mention]] += 1
    sizes = [np.array([len(cluster) for cluster in side]) for side in (key, response)]
    likeness = 2 * shared / np.add.outer(*sizes)
    aligned = likeness[linear_sum_assignment(likeness, maximize=True)].sum()
    counts = np.zeros((len(MEASURES), 2, 2))
    for side, (table, size) in enumerate(zip((shared, shared.T), sizes, strict=True)):
        counts[0, side] = np.maximum(table - 1, 0).sum(), (size - 1).sum()
        counts[1, side] = ((table**2).sum(axis=1) / size).sum(), size.sum()
        counts[2, side] = aligned, len(size)
    return counts


def f1_scores(counts: np.ndarray) -> np.ndarray:
    """Each measure's, in percent. Their mean is CoNLL F1. Further axes of `counts` are kept."""
    recall, precision = (counts[:, side, 0] / np.maximum(counts[:, side, 1], 1) for side in (0, 1))
    return 200 * recall * precision / np.maximum(recall + precision, 1e-12)
