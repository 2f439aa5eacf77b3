"""Reading long documents a window at a time, so that memory doesn't grow with their length."""

from array import array
from typing import NamedTuple

import numpy as np

from topicloom.segmentation.examples import Examples


class Windows(NamedTuple):
    """One row per window. It covers units first..last and answers for keep_first..keep_last."""

    example: np.ndarray
    first: np.ndarray
    last: np.ndarray
    keep_first: np.ndarray
    keep_last: np.ndarray
    tokens: np.ndarray


def plan_windows(examples: Examples, max_units: int, max_tokens: int, margin: int) -> Windows:
    """Windows of even size, each with `margin` units of context on either side."""
    rows = array("q")
    for example in range(len(examples)):
        totals = np.append(0, examples.token_counts(example, max_tokens).cumsum())
        units = len(totals) - 1
        count = 1 if units <= max_units else -(-units // (max_units - 2 * margin))
        for number in range(count if units else 0):
            keep_first, keep_last = number * units // count, (number + 1) * units // count
            first, last = max(keep_first - margin, 0), min(keep_last + margin, units)
            rows.extend((example, first, last, keep_first, keep_last, totals[last] - totals[first]))
    return Windows(*np.array(rows, np.int64).reshape(-1, len(Windows._fields)).T)
