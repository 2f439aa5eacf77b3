"""JSON Lines files of our own, as one sequence that stays on the disk."""

import json
import os
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np


def write_lines(path: Path, values: Iterable[Any]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(
            json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n" for value in values
        )


class Lines[Item](Sequence[Item]):
    """`parse` makes an item of each line's value. A forked process may read them too."""

    def __init__(self, paths: Iterable[Path], parse: Callable[[Any], Item]) -> None:
        self._paths, self._parse = list(paths), parse

    def __iter__(self) -> Iterator[Item]:
        for path in self._paths:
            with path.open("rb") as file:
                yield from map(self._parse, map(json.loads, file))

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, position: int) -> Item:  # type: ignore[override]
        position = range(len(self))[position]
        number = bisect_right(self._firsts, position) - 1
        file, offsets = self._files[number]
        start, end = offsets[position - self._firsts[number] :][:2].tolist()
        return self._parse(json.loads(os.pread(file, end - start, start)))

    @cached_property
    def _files(self) -> list[tuple[int, np.ndarray]]:
        """Each file's descriptor, and where its lines start and end."""
        files = []
        for path in self._paths:
            descriptor = os.open(path, os.O_RDONLY)
            weakref.finalize(self, os.close, descriptor)
            with path.open("rb") as file:
                offsets = np.fromiter(accumulate(map(len, file), initial=0), np.int64)
            files.append((descriptor, offsets))
        return files

    @cached_property
    def _firsts(self) -> list[int]:
        return [*accumulate((len(offsets) - 1 for _, offsets in self._files), initial=0)]
