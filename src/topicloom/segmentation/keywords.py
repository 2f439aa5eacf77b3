"""The words that set each segment apart from the others of its document, by tf-idf."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, filterfalse

import numpy as np
from stopwordsiso import stopwords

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
_PARTICLES = "的了是在和与與或也就都把被这這那我你他她它们們吗嗎呢吧啊哦嗯很还還又着著"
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
        terms.update(_character_pairs(rest))
    return terms


def _character_pairs(text: str) -> Counter[bytes]:
    """Chinese words without a dictionary: pairs that come again, or stand at a phrase's end."""
    phrases = _HAN.findall(_chinese_stop_words().sub(" ", text))
    pairs = Counter(phrase[at : at + 2] for phrase in phrases for at in range(len(phrase) - 1))
    ends = {phrase[-2:] for phrase in phrases}
    return Counter(
        {pair.encode(): count for pair, count in pairs.items() if count > 1 or pair in ends}
    )


def _picked(terms: Iterator[bytes], text: str) -> list[str]:
    picked: list[str] = []
    stems = set()
    for term in terms:
        word = term.decode()
        if "\u3400" <= word[0] <= "\u9fff":
            if any(word[0] in other or word[1] in other for other in picked):
                continue
            word = _whole_word(word, text)
        elif (
            not (2 < len(word) <= _LONGEST and word[0].isalpha() and word.isprintable())
            or (stem := word.removesuffix("s")) in stems
        ):
            continue
        else:
            stems.add(stem)
            word = word if word in text else _as_spelt(word, text)
        picked.append(word)
        if len(picked) == COUNT:
            break
    return picked


def _whole_word(word: str, text: str) -> str:
    """Add the characters that nearly always stand beside a repeated pair."""
    count = text.count(word)
    while count > 1 and len(word) < 6:
        at = text.find(word)
        longer = (text[at : at + len(word) + 1], text[max(at - 1, 0) : at + len(word)])
        for candidate in longer:
            is_word = _HAN.fullmatch(candidate) and not _chinese_stop_words().search(candidate)
            if is_word and candidate != word and text.count(candidate) > 0.7 * count:
                word = candidate
                break
        else:
            break
    return word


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


@cache
def _chinese_stop_words() -> re.Pattern[str]:
    words = sorted(word for word in stopwords("zh") if len(word) == 2 and word.isalpha())
    return re.compile("|".join([*words, f"[{_PARTICLES}]"]))
