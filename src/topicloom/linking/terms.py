"""The terms by which a text and a description are compared."""

import zlib
from collections.abc import Sequence
from itertools import pairwise

from topicloom.linking.keywords import stop_words
from topicloom.linking.tokens import is_chinese

BUCKETS = 2**20
_STEM = 6  # letters that stand for a word


def terms(words: Sequence[str]) -> set[str]:
    """Pairs of Chinese characters, and the beginnings of other content words."""
    pairs = {one + other for one, other in pairwise(words) if is_chinese(one) and is_chinese(other)}
    return pairs | {
        word.removesuffix("s")[:_STEM]
        for word in words
        if len(word) > 1 and word.isalnum() and word not in stop_words()
    }


def characters(words: Sequence[str]) -> set[str]:
    return set(filter(is_chinese, words))


def bucket(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % BUCKETS
