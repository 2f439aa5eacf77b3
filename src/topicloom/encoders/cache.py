"""Encoded corpora on disk: memory-mapped, and shared by every model."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from topicloom.corpora.shards import WHOLE, MemoryMaps, Shard
from topicloom.documents import Segmented, Split
from topicloom.encoders.base import Encoded, Encoder
from topicloom.integrity import reading, verify
from topicloom.outputs import file_digest, staged

INDEX = "digests.json"
_STEP_UNITS = 20_000  # encoded at once
_BLOCK_BYTES = 2**25  # written at once
_ARRAYS = ("rows", "units", "documents")  # the rows; where each unit starts; each document


def write_features(
    folder: Path,
    encoder: Encoder,
    splits: Mapping[Split, Sequence[Segmented]],
    shard: Shard = WHOLE,
) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        for split, documents in splits.items():
            limit = encoder.settings.max_train_documents if split == "train" else None
            wanted = tqdm(shard.of(len(range(len(documents))[:limit])), desc=split, disable=None)
            steps = _groups((documents[n].units for n in wanted), len, _STEP_UNITS)
            encoded = (document for step in steps for document in encoder.encode(step))
            blocks = _groups(encoded, lambda document: document.rows.nbytes, _BLOCK_BYTES)
            for number, arrays in enumerate(map(_joined, blocks)):
                for name, array in zip(_ARRAYS, arrays, strict=True):
                    np.save(draft / f"{split}-{number:05}.{name}.npy", array)
        digests = {file.name: file_digest(file) for file in sorted(draft.iterdir())}
        (draft / INDEX).write_text(json.dumps(digests))


class Features(Sequence[Encoded]):
    """One split, in the corpus's order, from the folders of its shards."""

    def __init__(self, folders: Iterable[Path], split: Split) -> None:
        self._blocks: list[Path] = []
        for folder in folders:
            with reading(folder):
                digests = dict(json.loads((folder / INDEX).read_bytes()))
            own = {name: digest for name, digest in digests.items() if name.startswith(split)}
            verify(folder, own)
            self._blocks += sorted({folder / name.partition(".")[0] for name in own})
        counts = (len(np.load(f"{block}.documents.npy")) - 1 for block in self._blocks)
        self._firsts = [0, *accumulate(counts)]
        self._maps = MemoryMaps(self._open)

    def _open(self, block: int) -> list[np.ndarray]:
        files = (f"{self._blocks[block]}.{name}.npy" for name in _ARRAYS)
        return [np.asarray(np.load(file, mmap_mode="r")) for file in files]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, position: Any) -> Any:
        if not 0 <= position < len(self):
            raise IndexError(position)
        block = bisect_right(self._firsts, position) - 1
        rows, units, documents = self._maps[block]
        local = position - self._firsts[block]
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


def _joined(block: list[Encoded]) -> tuple[np.ndarray, ...]:
    lengths = [document.lengths for document in block]
    return (
        np.concatenate([document.rows for document in block]),
        np.concatenate([[0], *lengths]).cumsum(),
        np.cumsum([0, *map(len, lengths)]),
    )
