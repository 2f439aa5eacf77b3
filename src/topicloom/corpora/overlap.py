"""Finds the training documents whose text also stands in a test set.

A text is reduced to its letters and digits, so that sentence splitting, tokenisation, case,
accents and punctuation make no difference. Its fingerprints are the hashes of a sample of its
64-byte windows. The sample is chosen by content, so two copies of a passage give the same ones.
"""

import string
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import regex
from numpy.typing import NDArray

from topicloom.corpora.shards import WHOLE, Shard
from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented, Split

WINDOW = 64  # about 13 English words, or 21 Chinese characters
SAMPLE = 16  # one window in this many is a fingerprint
PASSAGE = 40  # shared fingerprints that are an overlap in any document: some 140 words
SHORT_PASSAGE = 12  # those that are one when they make up SHARE of the shorter document
SHARE = 0.4
BOILERPLATE = 50  # a fingerprint in more test documents than this tells of none of them
INDEX_SIZE = 8_000_000  # fingerprints in memory at once; larger test sets take several passes

Hashes = NDArray[np.uint64]

_MIX = np.uint64(0x9E3779B97F4A7C15)
_ASCII_MARKS = bytes(set(range(128)) - set((string.ascii_lowercase + string.digits).encode()))
_OTHER_MARKS = regex.compile(r"[^\x00-\x7f\p{L}\p{N}]+")


def overlapping(
    corpus: Corpus, tests: list[Corpus], shard: Shard = WHOLE
) -> dict[Split, list[int]]:
    """The positions in `corpus`'s train and dev of documents that overlap a test document."""
    found: dict[Split, set[int]] = {"train": set(), "dev": set()}
    splits = {split: corpus.split(split, shard) for split in found}
    for index in _indexes(chain.from_iterable(test.split("test") for test in tests)):
        for split, positions in found.items():
            documents = zip(shard.of(corpus.sizes[split]), splits[split], strict=True)
            positions.update(position for position, each in documents if index.overlaps(each))
    return {split: sorted(positions) for split, positions in found.items()}


def _letters(document: Segmented) -> bytes:
    text = unicodedata.normalize("NFKD", "".join(document.units)).casefold()
    if not text.isascii():
        text = _OTHER_MARKS.sub("", text)
    return text.encode().translate(None, _ASCII_MARKS)


def _fingerprints(letters: bytes) -> Hashes:
    if len(letters) < WINDOW:
        return np.empty(0, np.uint64)
    words = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))  # 8 bytes at each offset
    anchors = words[: len(letters) - WINDOW + 1] * _MIX
    starts = np.flatnonzero(anchors < np.uint64(2**64 // SAMPLE))
    hashes = anchors[starts]
    for offset in range(8, WINDOW, 8):
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ words[starts + offset]) * _MIX
    return np.unique(hashes)


class _Index:
    def __init__(self, fingerprints: list[Hashes], texts: set[int]) -> None:
        self._texts = texts
        self._sizes = np.array([len(each) for each in fingerprints])
        hashes = np.concatenate(fingerprints)
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._owners = np.repeat(np.arange(len(fingerprints), dtype=np.int32), self._sizes)[order]

    def overlaps(self, document: Segmented) -> bool:
        letters = _letters(document)
        if hash(letters) in self._texts:
            return True
        hashes = _fingerprints(letters)
        first = self._hashes.searchsorted(hashes, "left")
        last = self._hashes.searchsorted(hashes, "right")
        hits = np.flatnonzero((last > first) & (last - first <= BOILERPLATE))
        if len(hits) < SHORT_PASSAGE:
            return False
        owners = np.concatenate([self._owners[first[hit] : last[hit]] for hit in hits])
        tests, shared = np.unique(owners, return_counts=True)
        shorter = np.minimum(self._sizes[tests], len(hashes))
        return bool(np.any(shared >= np.clip(SHARE * shorter, SHORT_PASSAGE, PASSAGE)))


def _indexes(documents: Iterable[Segmented]) -> Iterator[_Index]:
    fingerprints: list[Hashes] = []
    texts: set[int] = set()
    size = 0
    for letters in map(_letters, documents):
        if len(letters) < WINDOW:  # 'Thank you.' recurs without having been copied
            continue
        texts.add(hash(letters))
        fingerprints.append(_fingerprints(letters))
        size += len(fingerprints[-1])
        if size >= INDEX_SIZE:
            yield _Index(fingerprints, texts)
            fingerprints, texts, size = [], set(), 0
    if fingerprints:
        yield _Index(fingerprints, texts)
