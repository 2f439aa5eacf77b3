"""The words that set each segment apart from the others of its document, by tf-idf."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, filterfalse

import numpy as np
from stopwordsiso import stopwords

from topicloom.chinese import simplified

COUNT = 5
_NEIGHBOURS = 200  # segments compared with one another, which bounds the memory of a long text
_LONGEST = 40

# Splitting bytes is several times faster than matching words; only rare tokens need a pattern.
_ASCII_WORDS = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32
    for byte in range(256)
)
_NOT_A_WORD = re.compile(
    r"[\u2000-\u2bff\u3000-\u9fff\uff00-\uffef\xa0-\xbf\U0001f000-\U0001faff]+"
)
_ADDRESS_OR_TAG = re.compile(r"https?://[!-~]+|</?[a-z]+\d?(?: [\w-]+=[^<>]{0,300})?>")
_HAN = re.compile(r"[\u3400-\u9fff]{2,}")
_SPOKEN = "yeah yep okay uh uhm hmm gonna wanna kinda lot ähm äh halt"


def keywords(texts: Sequence[str], language: str) -> list[list[str]]:
    """Up to `COUNT` keywords for each text, best first and spelt as the text spells them."""
    groups = -(-len(texts) // _NEIGHBOURS)
    found: list[list[str]] = []
    for group in range(groups):
        found += _compared(texts[len(found) : (group + 1) * len(texts) // groups], language)
    return found


def _compared(texts: Sequence[str], language: str) -> Iterator[list[str]]:
    counts = [_terms(text, language) for text in texts]
    spread = Counter(chain.from_iterable(counts))
    # Among equals, the longer word is the more telling.
    lengths = np.fromiter(map(len, chain.from_iterable(counts)), float)
    held = np.fromiter(map(spread.get, chain.from_iterable(counts)), np.intp)
    uses = np.fromiter(chain.from_iterable(map(Counter.values, counts)), float)
    weights = uses * np.log1p(len(texts) / held) + lengths.clip(max=_LONGEST) / 1000
    weights -= np.arange(len(weights)) / 1e12  # and then the earlier one
    first = 0
    for text, terms in zip(texts, counts, strict=True):
        order = weights[first : first + len(terms)].argsort()[::-1].tolist()
        yield _picked(map(list(terms).__getitem__, order), text)
        first += len(terms)


def _terms(text: str, language: str) -> Counter[bytes]:
    if "/" in text and ("://" in text or "<" in text):
        text = _ADDRESS_OR_TAG.sub(" ", text)
    is_stop_word = _stop_words(language).__contains__
    words = text.encode(errors="ignore").translate(_ASCII_WORDS).split()
    terms = Counter(filterfalse(is_stop_word, words))
    if text.isascii():
        return terms
    odd = list(filterfalse(bytes.isascii, terms))
    rest = b" ".join([word for word in odd for _ in range(terms.pop(word))]).decode()
    words = _NOT_A_WORD.sub(" ", rest).lower().encode().split()
    for word in filterfalse(is_stop_word, words):
        terms[word] = terms.get(word, 0) + 1
    if _HAN.search(rest):
        terms.update(_chinese_words(rest))
    return terms


def _chinese_words(text: str) -> Counter[bytes]:
    """The dictionary's words, and what jieba takes for a new word if it comes again."""
    import rjieba

    text = " ".join(_HAN.findall(text))
    plain = simplified(text)
    words, known = rjieba.cut(plain, True), set(rjieba.cut(plain, False))
    counts = Counter(words)
    return Counter(
        text[end - len(word) : end].encode()
        for word, end in zip(words, accumulate(map(len, words)), strict=True)
        if len(word) > 1
        and (word in known or counts[word] > 1)
        and word.encode() not in _stop_words("zh")
    )


def _picked(terms: Iterator[bytes], text: str) -> list[str]:
    picked: list[str] = []
    stems = set()
    for term in terms:
        word = term.decode()
        if not _HAN.match(word):
            stem = word.removesuffix("s")
            is_word = 2 < len(word) <= _LONGEST and word[0].isalpha() and word.isprintable()
            if not is_word or stem in stems:
                continue
            stems.add(stem)
            word = word if word in text else _as_spelt(word, text)
        picked.append(word)
        if len(picked) == COUNT:
            break
    return picked


def _as_spelt(word: str, text: str) -> str:
    for spelling in (word.capitalize(), word.upper()):
        if spelling in text:
            return spelling
    at = text.lower().find(word)
    spelling = text[at : at + len(word)]
    return spelling if spelling.lower() == word else word


@cache
def _stop_words(language: str) -> frozenset[bytes]:
    return frozenset(word.encode() for word in (*stopwords(language), *_SPOKEN.split()))
