"""Padding batches to a few recurring shapes, so that a recorded GPU step can be replayed."""

import math
from collections import defaultdict
from collections.abc import Mapping
from statistics import geometric_mean

from torch import Tensor
from torch.nn import functional as F

Mould = dict[str, int]  # the length of each axis, by name
_HEADROOM, _GRAIN = 1.12, 8
_WASTE = 1.35  # the most that a mould's axes may exceed a batch's, on average


class Moulds:
    def __init__(self) -> None:
        self._made: defaultdict[frozenset[str], list[Mould]] = defaultdict(list)

    def fit(self, needs: Mapping[str, int]) -> Mould:
        """The tightest mould so far that holds `needs`, or a new one if none is tight enough."""

        def waste(mould: Mould) -> float:
            return geometric_mean(mould[axis] / _rounded(need) for axis, need in needs.items())

        made = self._made[frozenset(needs)]
        holding = [own for own in made if all(own[axis] >= need for axis, need in needs.items())]
        roomy = {axis: _rounded(need * _HEADROOM) for axis, need in needs.items()}
        if holding and waste(best := min(holding, key=waste)) <= max(_WASTE, waste(roomy)):
            return best
        made.append(roomy)
        return roomy


def _rounded(length: float) -> int:
    return _GRAIN * max(math.ceil(length / _GRAIN), 1)


def grown(tensor: Tensor, *lengths: int, filler: int = 0) -> Tensor:
    """With its first axes padded at their ends to `lengths`."""
    added = [length - own for length, own in zip(lengths, tensor.shape, strict=False)]
    added += [0] * (tensor.dim() - len(added))
    return F.pad(tensor, [side for count in reversed(added) for side in (0, count)], value=filler)


def grown_mask(mask: Tensor, rows: int, length: int) -> Tensor:
    """A new row has one real position, since attention to nothing gives NaN."""
    padded = grown(mask, rows, length)
    padded[len(mask) :, 0].fill_(True)
    return padded


def regridded(cells: Tensor, width: int, new_width: int) -> Tensor:
    """Places in a flattened table, once its rows have grown."""
    return cells + cells // width * (new_width - width)
