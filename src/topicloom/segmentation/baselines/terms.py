"""Text as the baselines see it: content words, stemmed and numbered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer
from stopwordsiso import stopwords

from topicloom.encoders.words import tokenize

LANGUAGES = ("en", "de")  # Chinese stop words are always dropped, and no stemmer alters Chinese


@dataclass(frozen=True)
class Terms:
    """The content words of a run of units, end to end."""

    names: list[str]  # the distinct terms
    ids: np.ndarray  # per content word, its place in `names`
    offsets: np.ndarray  # unit i holds ids[offsets[i] : offsets[i + 1]]
    positions: np.ndarray  # per content word, its place among all words, stop words included
    word_offsets: np.ndarray  # where each unit begins among all words, then their number

    @classmethod
    def of(cls, units: Sequence[str], *, stem: bool = True) -> Terms:
        by_unit = [[word for word in tokenize(unit) if word[0].isalnum()] for unit in units]
        word_offsets = np.cumsum([0, *map(len, by_unit)])
        words = list(chain.from_iterable(by_unit))
        language = max(LANGUAGES, key=lambda code: sum(map(_stop_words(code).__contains__, words)))
        dropped = _stop_words(language)
        content = [word for word in dict.fromkeys(words) if word not in dropped]
        terms = Stemmer(language, 0).stemWords(content) if stem else content
        numbers = {term: number for number, term in enumerate(dict.fromkeys(terms))}
        word_ids = {word: numbers[term] for word, term in zip(content, terms, strict=True)}
        ids = np.array([word_ids.get(word, -1) for word in words], dtype=np.int64)
        positions = np.flatnonzero(ids >= 0)
        offsets = positions.searchsorted(word_offsets)
        return cls(list(numbers), ids[positions], offsets, positions, word_offsets)

    @property
    def units(self) -> int:
        return len(self.offsets) - 1

    def counts(self, offsets: np.ndarray) -> csr_array:
        """Term counts of the runs of content words between consecutive `offsets`."""
        shape = len(offsets) - 1, len(self.names)
        counts = csr_array((np.ones(len(self.ids)), self.ids, offsets), shape=shape, copy=True)
        counts.sum_duplicates()
        return counts


@cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwords([language, "zh"]))
