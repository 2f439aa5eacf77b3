"""Encoded corpora on disk: sharded, memory-mapped, and shared by every model."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from topicloom.documents import Segmented, Split
from topicloom.encoders.base import Encoded, Encoder
from topicloom.outputs import staged

_STEP_UNITS = 20_000  # encoded at once
_SHARD_BYTES = 2**28
_ARRAYS = ("rows", "units", "documents")  # the rows; where each unit starts; each document


def write_features(
    folder: Path, encoder: Encoder, splits: Mapping[Split, Sequence[Segmented]]
) -> None:
    digest = hashlib.sha256()
    with staged(folder) as draft:
        draft.mkdir()
        for split, documents in splits.items():
            limit = encoder.settings.max_train_documents if split == "train" else None
            wanted = tqdm(range(len(documents))[:limit], desc=split, disable=None)
            steps = _groups((documents[n].units for n in wanted), len, _STEP_UNITS)
            encoded = (document for step in steps for document in encoder.encode(step))
            shards = _groups(encoded, lambda document: document.rows.nbytes, _SHARD_BYTES)
            for number, shard in enumerate(shards):
                for name, array in zip(_ARRAYS, _joined(shard), strict=True):
                    np.save(draft / f"{split}-{number:05}.{name}.npy", array)
                    digest.update(array.data)
        (draft / "digest").write_text(digest.hexdigest())


def features_digest(folder: Path) -> str:
    return (folder / "digest").read_text()


class Features(Sequence[Encoded]):
    """One split, in the corpus's order."""

    def __init__(self, folder: Path, split: Split) -> None:
        self._shards = [
            [
                np.asarray(np.load(rows.with_suffix("").with_suffix(f".{name}.npy"), mmap_mode="r"))
                for name in _ARRAYS
            ]
            for rows in sorted(folder.glob(f"{split}-*.rows.npy"))
        ]
        self._firsts = [0, *accumulate(len(documents) - 1 for *_, documents in self._shards)]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, position: Any) -> Any:
        if not 0 <= position < len(self):
            raise IndexError(position)
        shard = bisect_right(self._firsts, position) - 1
        rows, units, documents = self._shards[shard]
        local = position - self._firsts[shard]
        return Encoded(rows, units).window(documents[local], documents[local + 1])


def _groups(items: Iterable[Any], size: Any, limit: int) -> Iterator[list[Any]]:
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= limit:
            yield group
            group, total = [], 0
    if group:
        yield group


def _joined(shard: list[Encoded]) -> tuple[np.ndarray, ...]:
    lengths = [document.lengths for document in shard]
    return (
        np.concatenate([document.rows for document in shard]),
        np.concatenate([[0], *lengths]).cumsum(),
        np.cumsum([0, *map(len, lengths)]),
    )
