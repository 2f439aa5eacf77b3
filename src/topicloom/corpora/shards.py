"""Dividing a corpus among jobs, and reading its files without keeping them in memory."""

from collections.abc import Callable
from typing import NamedTuple

# The formats whose reading can be divided. Their `Format` has a `rejoin`.
READ_IN_SHARDS = {"wikitext", "wiki727k", "wiki727k_archive"}
_READS_PER_OPENING = 256


class Shard(NamedTuple):
    number: int
    total: int

    def of(self, items: int) -> range:
        """Its stretch of `items` things in a row."""
        return range(self.number * items // self.total, (self.number + 1) * items // self.total)


WHOLE = Shard(0, 1)


class MemoryMaps[File]:
    """Files by number. What is read through a map counts as this process's memory until the map
    is closed, so all are closed every so often."""

    def __init__(self, open_file: Callable[[int], File]) -> None:
        self._open_file = open_file
        self._open: dict[int, File] = {}
        self._reads = 0

    def __getitem__(self, number: int) -> File:
        self._reads += 1
        if self._reads % _READS_PER_OPENING == 0:
            self._open.clear()
        if number not in self._open:
            self._open[number] = self._open_file(number)
        return self._open[number]
