"""TextTiling (Hearst 1997): cut in the valleys of the similarity of neighbouring blocks."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import diags_array

from topicloom.documents import Segmented
from topicloom.segmentation.baselines.base import Baseline, from_strengths
from topicloom.segmentation.baselines.settings import TextTilingSettings
from topicloom.segmentation.baselines.terms import Terms
from topicloom.segmentation.predictions import Prediction

MIN_SEQUENCES = 3  # between two boundaries


class TextTiling(Baseline[TextTilingSettings]):
    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        return [
            from_strengths(*tile(Terms.of(doc.units), self.settings), self.given_count(doc))
            for doc in documents
        ]


def tile(terms: Terms, settings: TextTilingSettings) -> tuple[np.ndarray, np.ndarray]:
    """The strength of the gap before each unit, and the gaps to cut."""
    words = int(terms.word_offsets[-1])
    if terms.units < 2 or words < 2:
        return np.zeros(terms.units), np.zeros(0, dtype=np.int64)
    # A short text gets shorter token sequences, so that it still fills two blocks.
    width = min(settings.sequence_words, max(words // (2 * settings.block_sequences), 1))
    places = np.arange(width, words, width)
    similarity = block_similarity(terms, places, settings.block_sequences)
    padded = np.pad(similarity, settings.smoothing, mode="edge")
    span = 2 * settings.smoothing + 1
    similarity = np.convolve(padded, np.full(span, 1 / span), mode="valid").round(12)
    left, right = _climb(similarity), _climb(similarity[::-1])[::-1]
    depth = left + right

    # Below every valley come the other gaps, the least similar first.
    unit_places = terms.word_offsets[:-1]
    strengths = -np.interp(unit_places, places, similarity)
    valleys = _spaced(np.flatnonzero((left > 0) & (right > 0)), depth)
    if not len(valleys):
        return strengths, valleys
    midpoints = (unit_places[1:-1] + unit_places[2:]) / 2
    nearest_gaps = 1 + midpoints.searchsorted(places[valleys])
    depth = depth[valleys]
    np.maximum.at(strengths, nearest_gaps, depth)
    return strengths, nearest_gaps[depth >= depth.mean() - settings.cutoff * depth.std() - 1e-12]


def block_similarity(terms: Terms, places: np.ndarray, block: int) -> np.ndarray:
    """At each place between token sequences, the cosine of the `block` sequences on each side."""
    counts = terms.counts(np.r_[0, terms.positions.searchsorted(places), len(terms.ids)])
    shape, reach = (len(places), len(places) + 1), np.arange(min(block, len(places)))
    before, after = (
        diags_array([1.0] * len(reach), offsets=offsets, shape=shape, format="csr") @ counts
        for offsets in (-reach, reach + 1)
    )
    norms = np.sqrt(before.power(2).sum(axis=1) * after.power(2).sum(axis=1))
    return before.multiply(after).sum(axis=1) / np.maximum(norms, 1)


def _climb(values: np.ndarray) -> np.ndarray:
    """How far the values rise to the left of each one before they first fall."""
    is_peak = np.diff(values, prepend=-np.inf) > 0
    return values[np.maximum.accumulate(np.arange(len(values)) * is_peak)] - values


def _spaced(valleys: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """The valleys with no deeper one close by. A flat floor counts once."""
    free, kept = np.ones(len(depth), dtype=bool), []
    floors = np.split(valleys, 1 + np.flatnonzero(np.diff(valleys) > 1))
    middles = [floor[len(floor) // 2] for floor in floors if len(floor)]
    for valley in sorted(middles, key=lambda valley: -depth[valley]):
        if free[valley]:
            kept.append(valley)
            free[max(valley - MIN_SEQUENCES + 1, 0) : valley + MIN_SEQUENCES] = False
    return np.array(kept, dtype=np.int64)
