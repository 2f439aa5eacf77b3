"""Several documents as tensors. Units lie end to end, so nothing is computed on padding units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from topicloom.encoders.base import Encoded
from topicloom.segmentation.examples import Example

_GROUP_UNITS, TOKEN_GROUPS = 96, 4


@dataclass(frozen=True)
class Tokens:
    """The tokens of every unit, in groups of similar length so that little is padded."""

    ids: list[Tensor]  # per group: units x tokens
    masks: list[Tensor]
    order: Tensor  # where each unit is among the groups

    @classmethod
    def of(
        cls, documents: Sequence[Encoded], max_tokens: int, groups: int = TOKEN_GROUPS
    ) -> Tokens:
        rows = np.concatenate([document.rows for document in documents])
        whole = np.concatenate([document.lengths for document in documents])
        firsts, lengths = whole.cumsum() - whole, np.minimum(whole, max_tokens)
        order = np.argsort(lengths, kind="stable")
        ids, masks = [], []
        for group in np.array_split(order, np.clip(len(order) // _GROUP_UNITS, 1, groups)):
            steps = np.arange(lengths[group].max())
            mask = steps < lengths[group, None]
            padded = rows[(firsts[group, None] + steps) * mask].astype(np.int64)
            padded[~mask] = 0
            ids.append(torch.from_numpy(padded))
            masks.append(torch.from_numpy(mask))
        return cls(ids, masks, torch.from_numpy(np.argsort(order)))

    def encode(self, encoder: Callable[..., Tensor], *aligned: Tokens) -> Tensor:
        """A vector per unit from `encoder(ids, mask, *aligned ids)`."""
        groups = zip(self.ids, self.masks, *(other.ids for other in aligned), strict=True)
        return torch.cat([encoder(*group) for group in groups]).index_select(0, self.order)


@dataclass(frozen=True)
class Batch:
    tokens: dict[str, Tokens]
    vectors: dict[str, Tensor]  # units x dimensions
    sizes: tuple[int, ...]  # units in each document
    mask: Tensor  # documents x positions: where there is a unit
    cells: Tensor  # per unit: its place in the flattened mask
    is_gap: Tensor  # per unit: false for a document's first
    opens: Tensor  # per unit: whether it opens a gold segment
    extra: dict[str, Tensor] = field(default_factory=dict)  # from Network.arrange

    @classmethod
    def of(
        cls,
        examples: Sequence[Example],
        max_tokens: int,
        extra: dict[str, Any],
        groups: int = TOKEN_GROUPS,
    ) -> Batch:
        tokens, vectors = {}, {}
        for name in examples[0].inputs:
            encoded = [example.inputs[name] for example in examples]
            if encoded[0].rows.dtype.kind == "f":
                vectors[name] = torch.from_numpy(np.concatenate([e.rows for e in encoded])).float()
            else:
                tokens[name] = Tokens.of(encoded, max_tokens, groups)
        sizes = unit_counts(examples)
        mask = np.arange(sizes.max()) < sizes[:, None]
        return cls(
            tokens,
            vectors,
            tuple(sizes.tolist()),
            torch.from_numpy(mask),
            torch.from_numpy(np.flatnonzero(mask)),
            torch.from_numpy(mask.nonzero()[1] > 0),
            torch.from_numpy(flags(examples, "starts")),
            {name: torch.as_tensor(array) for name, array in extra.items()},
        )

    def by_document(self, units: Tensor) -> Tensor:
        """units x ... -> documents x positions x ..., padded with zeros."""
        padded = units.new_zeros(self.mask.numel(), *units.shape[1:])
        return padded.index_copy(0, self.cells, units).unflatten(0, self.mask.shape)

    def by_unit(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.cells)

    def to(self, device: torch.device) -> Batch:
        return _map(self, lambda tensor: tensor.to(device, non_blocking=device.type == "cuda"))

    def pin_memory(self) -> Batch:
        return _map(self, Tensor.pin_memory)


def unit_counts(examples: Sequence[Example]) -> np.ndarray:
    return np.array([len(example.document.units) for example in examples])


def document_bounds(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """Per unit of the batch: the first unit of its document, and the one after its last."""
    sizes = unit_counts(examples)
    ends = sizes.cumsum()
    return np.repeat(ends - sizes, sizes), np.repeat(ends, sizes)


def flags(examples: Sequence[Example], positions: str) -> np.ndarray:
    """Per unit of the batch: whether its document lists it under the attribute `positions`."""
    sizes = unit_counts(examples)
    result = np.zeros(sizes.sum(), bool)
    for example, first in zip(examples, sizes.cumsum() - sizes, strict=True):
        result[first:][getattr(example.document, positions)] = True
    return result


def elsewhere(
    inner: tuple[np.ndarray, np.ndarray], outer: tuple[Any, Any], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of ranges, a random unit in `outer` but not in `inner`, and whether any is."""
    (first, end), (outer_first, outer_end) = inner, outer
    choices = (outer_end - outer_first) - (end - first)
    drawn = outer_first + rng.integers(np.maximum(choices, 1))
    drawn = np.where(drawn >= first, drawn + end - first, drawn)
    return np.where(choices > 0, drawn, first), choices > 0


def _map(value: Any, change: Callable[[Tensor], Tensor]) -> Any:
    match value:
        case Tensor():
            return change(value)
        case list():
            return [_map(item, change) for item in value]
        case dict():
            return {name: _map(item, change) for name, item in value.items()}
        case Tokens() | Batch():
            changed = {f.name: _map(getattr(value, f.name), change) for f in fields(value)}
            return replace(value, **changed)
    return value
