"""TextRank keywords of a description: its nouns, and the names of other entities."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from topicloom.encoders.words import jieba
from topicloom.linking.names import Names, keys_of
from topicloom.linking.tokens import is_chinese, tokenize
from topicloom.readers.knowledge_base import Entity

DAMPING = 0.85
WINDOW = 5
MAX_CHARACTERS = 2000  # of a description; what follows is not read


@cache
def word_classes() -> dict[str, str]:
    """The part of speech of each word in jieba's dictionary."""
    with jieba().get_dict_file() as file:
        fields = file.read().decode().split()
    return dict(zip(fields[::3], fields[2::3], strict=True))


@cache
def stop_words() -> frozenset[str]:
    from gensim.parsing.preprocessing import STOPWORDS

    return STOPWORDS


class Gist(NamedTuple):
    """What takes time to find in a description."""

    words: list[str]  # its content words, in order
    keywords: list[str]  # each of them once, best first
    named: list[str]  # the keys of other entities' names

    @classmethod
    def of(cls, entity: Entity, names: Names) -> Gist:
        own = keys_of(entity)
        words, named = content_words(entity.description[:MAX_CHARACTERS], names, own)
        return cls([*filter(None, words)], [*text_rank(words)], sorted(named - own))


def content_words(text: str, names: Names, own: Container[str] = ()) -> tuple[list[str], set[str]]:
    """The text's words, with "" for each that cannot be a keyword, such as its `own` names, and
    the keys of all the names in it."""
    tokens = tokenize(text).words
    words: list[str] = []
    done, named = 0, set()
    for first, last, key in names.find(tokens):
        named.add(key)
        if last - first > 1 or is_chinese(key) or key not in stop_words():
            words += _nouns(tokens[done:first])
            words.append("" if key in own else key.replace(" ", "" if is_chinese(key) else "_"))
            done = last
    return [*words, *_nouns(tokens[done:])], named


def _nouns(tokens: list[str]) -> Iterator[str]:
    for chinese, run in groupby(tokens, is_chinese):
        if chinese:
            import rjieba  # jieba's cuts at 15 times its speed; it loads its dictionary on import

            for word in rjieba.cut("".join(run)):
                kind = word_classes().get(word, "n")  # an unknown word is mostly a name
                yield word if len(word) > 1 and kind.startswith(("n", "vn")) else ""
        else:
            for word in run:
                yield (
                    word if len(word) > 1 and word[0].isalpha() and word not in stop_words() else ""
                )


def text_rank(words: list[str]) -> dict[str, float]:
    """Equation 1 over words that stand within WINDOW of each other, best first.

    A word with no neighbour keeps 1 - DAMPING, so a one-word description has a keyword.
    """
    nodes = {word: node for node, word in enumerate(dict.fromkeys(filter(None, words)))}
    edges = np.zeros((len(nodes), len(nodes)))
    for position, word in enumerate(words):
        for other in words[position + 1 : position + WINDOW] if word else ():
            if other and other != word:
                edges[nodes[word], nodes[other]] += 1
    edges = edges + edges.T
    passed = DAMPING * edges / np.maximum(edges.sum(0), 1)
    scores = np.linalg.solve(np.eye(len(nodes)) - passed, np.full(len(nodes), 1 - DAMPING))
    return dict(sorted(zip(nodes, scores.tolist(), strict=True), key=lambda it: -round(it[1], 9)))
