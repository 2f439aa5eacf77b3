"""From a model's scores to cuts in the text: the file's own structure, then the user's limits."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicloom.documents import Document
from topicloom.errors import UserError
from topicloom.readers.units import Units, last_gap
from topicloom.segmentation.predictions import Prediction

# How many times likelier a boundary is at such a place than between any two sentences.
PARAGRAPH_ODDS = 3.0  # low, because the shipped models have already seen the breaks
PAUSE_ODDS = 8.0
REACH = 2  # units by which a model's boundary may miss the break or heading that it means
_SHOULDER = 0.1  # a place beside a better one mostly repeats its evidence
_FLOOR = 0.02  # a score of 0 would be deaf to any evidence
_SLIVER = 0.3  # of the mean length of the segments asked for
_LOOK_AHEAD = 64  # segments; it keeps the search for the best cut linear


@dataclass(frozen=True, slots=True)
class Places:
    """Where a text may be cut. The first place is its start."""

    offsets: np.ndarray
    scores: np.ndarray  # the probability of a boundary
    ranks: np.ndarray  # the order of preference: 1 and above are boundaries by default


def weigh(prediction: Prediction, units: Units) -> Places:
    """A heading opens a segment; other boundaries prefer paragraphs, turns and long pauses."""
    scores = np.nan_to_num(prediction.scores.astype(float)).clip(0, 1)
    if not units.texts:
        return Places(np.zeros(0, int), scores, scores)
    weights = np.ones(len(scores))
    weights[units.paragraphs] *= PARAGRAPH_ODDS
    weights[units.pauses] *= PAUSE_ODDS
    breaks = weights > 1
    breaks[0] = False
    likely = scores.clip(_FLOOR, 1 - _FLOOR)
    ranks = _with_odds(likely, weights) + scores / 1000  # the clipped scores keep their order
    if breaks.any():  # a mark that every place has says nothing, hence the mean
        scores = _with_odds(scores, weights / weights[1:].mean())

    starts = []
    for start in prediction.starts[1:]:
        near = range(max(start - REACH, 0), min(start + REACH + 1, len(scores)))
        if units.headings and any(unit in units.headings for unit in near):
            continue
        moved = start
        if units.paragraphs or units.pauses:
            moved = max(near, key=lambda unit: (breaks[unit] * ranks[unit], -abs(unit - start)))
        scores[moved] = max(scores[moved], scores[start])
        starts.append(moved)

    ranks /= 1.001
    ranks[starts] += 1
    for unit, level in units.headings.items():
        ranks[unit], scores[unit] = 9 - level + ranks[unit] % 1, 1
    ranks[0], scores[0] = 10, 1
    best_near = ranks.copy()
    for step in range(1, REACH + 1):
        np.maximum(best_near[step:], ranks[:-step], out=best_near[step:])
        np.maximum(best_near[:-step], ranks[step:], out=best_near[:-step])
    ranks[(ranks < 1) & (ranks < best_near) & ~breaks] *= _SHOULDER
    return Places(np.array(units.cuts), scores, ranks)


def _with_odds(scores: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return scores * factors / (scores * factors + (1 - scores))


def choose(
    document: Document, units: Units, places: Places, segments: int | None, max_chars: int | None
) -> list[tuple[int, float]]:
    """The offset and the score of each segment's start."""
    text = document.text
    if max_chars is not None and (len(text) <= max_chars or not units.texts):
        max_chars = None
    if max_chars is not None:
        places = _with_forced(places, text, units, max_chars)
    ranks, edges = places.ranks, [*places.offsets.tolist(), len(text)]
    if segments is None:
        chosen = np.flatnonzero(ranks >= 1).tolist()
        if max_chars is not None:
            chosen = _within(chosen, ranks, edges, max_chars)
    elif segments > len(ranks):
        raise UserError(
            f"can't make {segments} segments: the text "
            + (f"divides into at most {len(ranks)}" if len(ranks) else "is empty")
        )
    else:
        chosen = [0] if max_chars is None else _packed(segments, ranks, edges, max_chars)
        if document.turns or document.cues:
            chosen = _spread(chosen, segments, ranks, edges)
        chosen = _topped_up(chosen, segments, ranks)
    return [(edges[place], float(places.scores[place])) for place in chosen]


def _with_forced(places: Places, text: str, units: Units, max_chars: int) -> Places:
    """Add places inside each unit that is too long by itself. Nothing else cuts code or a table."""
    forced = []
    ends = np.append(places.offsets[1:], len(text))
    for unit in np.flatnonzero(ends - places.offsets > max_chars):
        start, end, own = units.cuts[unit], int(ends[unit]), units.starts[unit]
        last = start + len(text[start:end].rstrip())
        while end - start > max_chars:
            limit = start + max_chars
            if start < last <= limit:  # only space is left over
                start = limit - (text[limit - 1 : limit + 1] == "\r\n" and limit > last)
            elif start < own <= limit and last - own <= max_chars:
                start = own  # parting a heading from its block is better than cutting the block
            else:
                start = last_gap(text, start, limit)
            forced.append(start)
    if not forced:
        return places
    at = np.searchsorted(places.offsets, forced)
    return Places(
        np.insert(places.offsets, at, forced),
        np.insert(places.scores, at, 0),
        np.insert(places.ranks, at, 0),
    )


def _within(chosen: list[int], ranks: np.ndarray, edges: list[int], max_chars: int) -> list[int]:
    """Cut each segment that is too long at its best place, until all fit."""
    pending, done = list(pairwise([*chosen, len(ranks)])), []
    margin = max_chars // 8
    while pending:
        first, last = pending.pop()
        if edges[last] - edges[first] <= max_chars:
            done.append(first)
            continue
        stop = min(edges[last] - margin, edges[first] + _LOOK_AHEAD * max_chars)
        low = bisect_right(edges, edges[first] + margin, first, last)
        high = bisect_left(edges, stop, first, last)
        place = _best(ranks, low, high) if low < high else _best(ranks, first + 1, last)
        pending += [(first, place), (place, last)]
    return sorted(done)


def _packed(segments: int, ranks: np.ndarray, edges: list[int], max_chars: int) -> list[int]:
    """At most `segments` starts that keep to `max_chars`, each the best that leaves room."""
    chosen = _within([0], ranks, edges, max_chars)
    if len(chosen) <= segments:
        return chosen
    earliest = [len(ranks)]  # the first place from which 0, 1, 2... segments reach the end
    while earliest[-1]:
        earliest.append(bisect_left(edges, edges[earliest[-1]] - max_chars))
    if len(earliest) - 1 > segments:
        raise UserError(
            f"can't make {segments} segments of at most {max_chars} characters: "
            f"the text needs {len(earliest) - 1}"
        )
    chosen = [0]
    while (high := bisect_right(edges, edges[chosen[-1]] + max_chars)) < len(edges):
        left = min(segments - len(chosen), len(earliest) - 1)
        chosen.append(_best(ranks, max(earliest[left], chosen[-1] + 1), high))
    return chosen


def _spread(chosen: list[int], segments: int, ranks: np.ndarray, edges: list[int]) -> list[int]:
    """Add the best places that leave no sliver. In speech, likely places come in clusters."""
    shortest = _SLIVER * edges[-1] / segments
    taken = [*chosen, len(ranks)]
    for place in _by_preference(ranks).tolist():
        if len(taken) > segments:
            break
        at = bisect_right(taken, place)
        if min(edges[place] - edges[taken[at - 1]], edges[taken[at]] - edges[place]) >= shortest:
            taken.insert(at, place)
    return taken[:-1]


def _topped_up(chosen: list[int], segments: int, ranks: np.ndarray) -> list[int]:
    preferred = ranks.copy()
    preferred[chosen] = np.inf
    return sorted(_by_preference(preferred)[:segments].tolist())


def _by_preference(ranks: np.ndarray) -> np.ndarray:
    numbers = np.arange(len(ranks))
    apart = numbers & -numbers  # among equals, take places far apart
    return np.lexsort((-apart, -ranks))


def _best(ranks: np.ndarray, low: int, high: int) -> int:
    """The best place from `low` up to `high`; among equals, the middle one."""
    window = ranks[low:high]
    equals = np.flatnonzero(window == window.max())
    return low + int(equals[len(equals) // 2])
