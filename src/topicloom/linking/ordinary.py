"""Names that are ordinary words too, such as "apple". They link only where the text agrees."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import expit

from topicloom.linking.contexts import Context
from topicloom.linking.evidence import Columns
from topicloom.linking.keywords import stop_words, word_classes
from topicloom.linking.tokens import is_chinese

_PROPER = ("nr", "ns", "nt", "nz", "j")  # jieba's tags for names and abbreviations
_UNSURE = ("nr", "nz")  # which it also gives to short nouns, such as 熊猫
_OPENS_SENTENCE = {".", "!", "?", ":", '"', "。"}

# Log odds that a mention is meant as a name: from how it is written, and per unit of evidence.
NAME, _WORD, _UNCAPITALISED, _STOP_WORD = math.inf, -4.5, -6.5, -15.0
_GIVEN, _SIMILARITY = 2.5, 15.0
_SUPPORT = {
    "overlap": 6.0,
    "neighbours": 3.0,
    "named_in_full": 5.0,
    "qualifiers": 2.0,
    "nearest_words": 5.0,
}


def name_odds(
    mention: str, context: Context, main_name: bool, is_word: Callable[[str], bool]
) -> float:
    """From how the mention is written alone: NAME if it could be nothing else."""
    words = context.key.split()
    if context.left[-1:] == ["《"] or not words:
        return NAME
    if all(map(is_chinese, words)):
        kind = word_classes().get("".join(words), "j")
        unsure = len(words) == 2 and kind in _UNSURE and not main_name
        return _WORD if len(words) == 1 or unsure or not kind.startswith(_PROPER) else NAME
    if any(map(is_chinese, words)) or not all(map(str.isalpha, words)):
        return _WORD if context.key.isdecimal() else NAME
    if len(words) > 1:
        return _WORD if mention.islower() and all(map(is_word, words)) else NAME
    opens = mention.istitle() and (not context.left or context.left[-1] in _OPENS_SENTENCE)
    if not opens and not mention.islower():
        return NAME
    if words[0] in stop_words() and len(words[0]) < 4:  # "us" and "who", but not "bill"
        return _STOP_WORD
    if mention.islower() and not context.excerpt.islower():  # by a writer who does use capitals
        return _UNCAPITALISED
    return _WORD if is_word(words[0]) else NAME


def name_chance(
    odds: float, given: bool, similarity: np.ndarray, columns: Columns, rows: slice
) -> float:
    """The probability that an ordinary word is a name, from its best supported candidate."""
    support = _SIMILARITY * similarity
    support += sum(w * columns[name][rows] for name, w in _SUPPORT.items() if name in columns)
    if "name_count" in columns:
        support += np.log1p(columns["name_count"][rows])
    return float(expit(odds + _GIVEN * given + support.max()))
