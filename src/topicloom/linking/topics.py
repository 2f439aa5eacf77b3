"""LDA over keywords, and the topic vectors that relate one entity to another."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
from scipy.special import digamma

_ITERATIONS = 30
_BATCH_WORDS = 20_000
_MAX_WORDS = 100_000  # LDA's memory, and its time for each batch, grow with them


def _vocabulary(documents: Iterable[list[str]]) -> list[str]:
    """The most widespread words. A word of one document alone relates it to nothing."""
    spread = Counter(word for document in documents for word in set(document))
    shared = sorted(word for word, count in spread.items() if count > 1)
    return sorted(sorted(shared, key=spread.__getitem__, reverse=True)[:_MAX_WORDS])


@dataclass(frozen=True)
class _Bags:
    documents: Iterable[list[str]]
    ids: dict[str, int]

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        bags = (Counter(self.ids[w] for w in own if w in self.ids) for own in self.documents)
        return ([*bag.items()] for bag in bags if bag)


@dataclass(frozen=True)
class TopicModel:
    words: list[str]
    counts: np.ndarray  # topics x words: the parameters of each topic's Dirichlet posterior

    @classmethod
    def fit(cls, documents: Iterable[list[str]], topics: int, passes: int, seed: int) -> TopicModel:
        """`documents` is read again for each pass, and never kept."""
        from gensim.models import LdaModel

        # It warns of every small corpus, which the user of a small knowledge base can't act on.
        logging.getLogger("gensim").setLevel(logging.ERROR)
        if not (words := _vocabulary(documents)):
            return cls([], np.zeros((topics, 0), np.float32))
        lda = LdaModel(
            _Bags(documents, {word: position for position, word in enumerate(words)}),
            topics,
            dict(enumerate(words)),
            passes=passes,
            iterations=_ITERATIONS,
            eval_every=None,
            random_state=seed,
            dtype=np.float64,
        )
        return cls(words, lda.state.get_lambda().astype(np.float32))

    def to_bytes(self) -> bytes:
        np.savez(content := BytesIO(), words=json.dumps(self.words).encode(), counts=self.counts)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> TopicModel:
        with np.load(BytesIO(content)) as saved:
            return cls(json.loads(saved["words"].item()), saved["counts"])

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    @cached_property
    def _word_weights(self) -> np.ndarray:
        counts = self.counts.astype(np.float64)
        return np.exp(digamma(counts) - digamma(counts.sum(1, keepdims=True))).T

    def _known(self, document: list[str]) -> list[int]:
        return [self._ids[word] for word in document if word in self._ids]

    def mixtures(self, documents: Sequence[list[str]]) -> np.ndarray:
        """Each document's share of every topic; all zero for a document with no known word.

        This is gensim's inference from a fixed start. Its own starts at random, drops small
        topics, and gives all empty documents the same vector, which would relate them fully.
        """
        known, topics = [self._known(document) for document in documents], len(self.counts)
        mixtures = np.zeros((len(documents), topics))
        filled = np.flatnonzero([len(ids) for ids in known])
        for rows in np.array_split(filled, sum(map(len, known)) // _BATCH_WORDS + 1):
            if not len(rows):
                continue
            lengths = np.array([len(known[row]) for row in rows])
            weights = self._word_weights[np.concatenate([known[row] for row in rows])]
            gamma = np.ones((len(rows), topics))
            for _ in range(_ITERATIONS):
                shares = np.exp(digamma(gamma)).repeat(lengths, 0) * weights
                shares /= shares.sum(1, keepdims=True) + 1e-300
                gamma = 1 / topics + np.add.reduceat(shares, lengths.cumsum() - lengths)
            mixtures[rows] = gamma / gamma.sum(1, keepdims=True)
        return mixtures

    def vectors(self, documents: Sequence[list[str]]) -> np.ndarray:
        """Mixtures of unit length, so that a dot product is equation 2's cosine."""
        mixtures = self.mixtures(documents)
        return mixtures / np.maximum(np.linalg.norm(mixtures, axis=1, keepdims=True), 1e-12)

    def perplexity(self, held_out: Sequence[list[str]], seed: int) -> float | None:
        """Of a random half of each document, given the other half. None if none can be halved."""
        rng = np.random.default_rng(seed)
        known = [rng.permutation(ids) for ids in map(self._known, held_out) if len(ids) > 1]
        if not known:
            return None
        mixtures = self.mixtures([[self.words[word] for word in ids[::2]] for ids in known])
        topics = self.counts / self.counts.sum(1, keepdims=True)
        chances = [mix @ topics[:, ids[1::2]] for mix, ids in zip(mixtures, known, strict=True)]
        return float(np.exp(-np.log(np.concatenate(chances)).mean()))
