"""Candidates from names and aliases, and finding those names in a text."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, takewhile

from marisa_trie import Trie

from topicloom.encoders.words import jieba
from topicloom.linking.tokens import is_chinese, name_key
from topicloom.readers.knowledge_base import Entity

MAX_NAME_TOKENS = 64  # a longer name is still a candidate for a mention that is given

_QUALIFIED = re.compile(r"(.+?)\s*[(（]([^()（）]+)[)）]")
# The count, among jieba's 60 million words, that a name of 1, 2, 3 or more characters is given.
_NAME_COUNTS = (20, 2_000, 200_000, 20_000_000)
_REACH = 4  # characters on either side that may form a word with part of a name


def lot(identifier: str) -> int:
    return zlib.crc32(identifier.encode()[::-1])


def shuffled(ids: Iterable[str]) -> list[str]:
    """A fixed order that owes nothing to the order of rows or ids, so that ties favour neither."""
    return sorted(ids, key=lambda entity: (lot(entity), entity))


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

    def __init__(self, table: Mapping[str, list[str]], keys: Trie | None = None) -> None:
        self.table = table
        self._keys = Trie(table) if keys is None else keys

    @classmethod
    def of(cls, entities: Iterable[Entity]) -> Names:
        table = defaultdict(list)
        for entity in entities:
            for key in keys_of(entity):
                table[key].append(entity.id)
        return cls({key: shuffled(table[key]) for key in table})

    def candidates(self, mention: str) -> list[str]:
        return self.table.get(name_key(mention)) or self.table.get(
            name_key(bare_name(mention)[0]), []
        )

    def find(self, words: list[str], more: Names | None = None) -> Iterator[tuple[int, int, str]]:
        """First token, last token (excluded) and key of the longest names, left to right."""
        text, starts = " ".join(words), [*accumulate((len(word) + 1 for word in words), initial=0)]
        token_at = {start: position for position, start in enumerate(starts)}
        done = 0
        for first, start in enumerate(starts[:-1]):
            if first < done:
                continue
            ahead = text[start : starts[min(first + MAX_NAME_TOKENS, len(words))] - 1]
            keys = self._keys.prefixes(ahead)
            if more:
                keys = sorted(keys + more._keys.prefixes(ahead), key=len)
            for key in reversed(keys):
                last = token_at.get(start + len(key) + 1)
                if last and not _cuts_a_word(words, first, last):
                    yield first, last, key
                    done = last
                    break


def _cuts_a_word(words: list[str], first: int, last: int) -> bool:
    """Whether Chinese text reads better with no word boundary at an end of these tokens."""

    def run(characters: Iterable[str]) -> str:
        return "".join(takewhile(is_chinese, characters))

    name = "".join(words[first:last])
    if not all(map(is_chinese, name)):
        return False
    before = run(reversed(words[max(first - _REACH, 0) : first]))[::-1]
    after = run(words[last : last + _REACH])
    whole = before + name + after
    if not (_bridged(whole, len(before)) or _bridged(whole, len(before + name))):
        return False
    apart = _likelihood(before) + _likelihood(after)
    count = _NAME_COUNTS[min(len(name), len(_NAME_COUNTS)) - 1]
    own = max(math.log(count / jieba().dt.total), _likelihood(name))
    return apart + own < _likelihood(whole) - 1e-6


def _bridged(characters: str, gap: int) -> bool:
    """Whether a word of the dictionary might cross the gap. Mostly none can."""
    if not 0 < gap < len(characters):
        return False
    jieba().dt.check_initialized()
    beginnings = jieba().dt.FREQ
    return any(characters[start : gap + 1] in beginnings for start in range(gap))


def _likelihood(characters: str) -> float:
    """The log probability of jieba's best cut."""
    route: dict[int, tuple[float, int]] = {}
    jieba().calc(characters, jieba().get_DAG(characters), route)
    return route[0][0]
