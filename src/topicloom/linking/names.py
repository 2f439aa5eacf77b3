"""Candidates from names and aliases, and finding those names in a text."""

from __future__ import annotations

import math
import re
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from topicloom.encoders.words import jieba
from topicloom.linking.tokens import is_chinese, name_key
from topicloom.readers.knowledge_base import Entity

MAX_NAME_TOKENS = 64  # a longer name is still a candidate for a mention that is given

_QUALIFIED = re.compile(r"(.+?)\s*[(（]([^()（）]+)[)）]")
# The count, among jieba's 60 million words, that a name of 1, 2, 3 or more characters is given.
_NAME_COUNTS = (20, 2_000, 200_000, 20_000_000)
_REACH = 4  # characters on either side that may form a word with part of a name


def shuffled(ids: Iterable[str]) -> list[str]:
    """A fixed order that owes nothing to the order of rows or ids, so that ties favour neither."""
    return sorted(ids, key=lambda entity: (zlib.crc32(entity.encode()[::-1]), entity))


def bare_name(name: str) -> tuple[str, str]:
    """'Mercury (planet)' as ('Mercury', 'planet'). Chinese title marks are dropped too."""
    qualified = _QUALIFIED.fullmatch(name[:1000])
    bare, qualifier = qualified.groups() if qualified else (name, "")
    return bare[1:-1] if bare[0] + bare[-1] == "《》" else bare, qualifier


def keys_of(entity: Entity) -> set[str]:
    names = {entity.name, *entity.aliases}
    keys = map(name_key, names | {bare_name(name)[0] for name in names})
    return {key for key in keys if any(map(str.isalnum, key))}


class Names:
    """The entities that each name may mean."""

    def __init__(self, table: dict[str, list[str]]) -> None:
        self.table = table
        self._sorted = sorted(table)

    @classmethod
    def of(cls, entities: Iterable[Entity]) -> Names:
        table = defaultdict(list)
        for entity in entities:
            for key in keys_of(entity):
                table[key].append(entity.id)
        return cls({key: shuffled(table[key]) for key in sorted(table)})

    def candidates(self, mention: str) -> list[str]:
        return self.table.get(name_key(mention)) or self.table.get(
            name_key(bare_name(mention)[0]), []
        )

    def find(self, words: list[str], more: Names | None = None) -> Iterator[tuple[int, int, str]]:
        """First token, last token (excluded) and key of the longest names, left to right."""
        first = 0
        while first < len(words):
            found = self._starting_at(words, first) + (
                more._starting_at(words, first) if more else []
            )
            for last, key in sorted(found, reverse=True):
                if not _cuts_a_word(words, first, last):
                    yield first, last, key
                    first = last - 1
                    break
            first += 1

    def _starting_at(self, words: list[str], first: int) -> list[tuple[int, str]]:
        found, key, position = [], "", 0
        for last, word in enumerate(words[first : first + MAX_NAME_TOKENS], first + 1):
            key = f"{key} {word}" if key else word
            position = bisect_left(self._sorted, key, position)
            if position == len(self._sorted) or not self._sorted[position].startswith(key):
                break
            if self._sorted[position] == key:
                found.append((last, key))
        return found


def _cuts_a_word(words: list[str], first: int, last: int) -> bool:
    """Whether Chinese text reads better with no word boundary at an end of these tokens."""

    def run(characters: Iterable[str]) -> str:
        return "".join(takewhile(is_chinese, characters))

    name = "".join(words[first:last])
    if not all(map(is_chinese, name)):
        return False
    before = run(reversed(words[max(first - _REACH, 0) : first]))[::-1]
    after = run(words[last : last + _REACH])
    if not before and not after:
        return False
    apart = _likelihood(before) + _likelihood(after)
    count = _NAME_COUNTS[min(len(name), len(_NAME_COUNTS)) - 1]
    own = max(math.log(count / jieba().dt.total), _likelihood(name))
    return apart + own < _likelihood(before + name + after) - 1e-6


def _likelihood(characters: str) -> float:
    """The log probability of jieba's best cut."""
    route: dict[int, tuple[float, int]] = {}
    jieba().calc(characters, jieba().get_DAG(characters), route)
    return route[0][0]
