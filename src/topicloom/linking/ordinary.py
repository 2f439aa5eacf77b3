"""Names that are ordinary words too, such as "apple". They link only where the text agrees."""

from collections.abc import Callable

import numpy as np

from topicloom.linking.contexts import Context
from topicloom.linking.evidence import Columns
from topicloom.linking.keywords import stop_words, word_classes
from topicloom.linking.questions import Question
from topicloom.linking.tokens import is_chinese

_PROPER = ("nr", "ns", "nt", "nz", "j")  # jieba's tags for names and abbreviations
_UNSURE = ("nr", "nz")  # which it also gives to short nouns, such as 熊猫
_OPENS_SENTENCE = {".", "!", "?", ":", '"', "。"}
# Log odds that the word is meant as the name, for one unit of evidence.
_SUPPORT = {
    "overlap": 3.0,
    "neighbours": 3.0,
    "named_in_full": 5.0,
    "qualifiers": 2.0,
    "nearest": 5.0,
}
_SIMILARITY, _UNSUPPORTED, _GIVEN = 15.0, -4.5, 2.5


def is_ordinary(
    question: Question, context: Context, main_name: bool, is_word: Callable[[str], bool]
) -> bool:
    """Whether the mention, as it is written here, could be no name at all."""
    words, mention = context.key.split(), question.mention
    if context.left[-1:] == ["《"] or not words:
        return False
    if all(map(is_chinese, words)):
        kind = word_classes().get("".join(words), "j")
        unsure = len(words) == 2 and kind in _UNSURE and not main_name
        return len(words) == 1 or unsure or not kind.startswith(_PROPER)
    if any(map(is_chinese, words)) or not all(map(str.isalpha, words)):
        return context.key.isdecimal()
    if len(words) > 1:
        return mention.islower() and all(map(is_word, words))
    if mention.islower() and not context.excerpt.islower():  # a writer who does use capitals
        return True
    opens = mention.istitle() and (not context.left or context.left[-1] in _OPENS_SENTENCE)
    return (opens or mention.islower()) and (words[0] in stop_words() or is_word(words[0]))


def name_chance(columns: Columns, rows: slice, similarity: np.ndarray, given: bool) -> float:
    """The probability that an ordinary word is a name, from its best supported candidate."""
    odds = _UNSUPPORTED + _GIVEN * given + _SIMILARITY * similarity
    odds += sum(
        weight * columns[name][rows] for name, weight in _SUPPORT.items() if name in columns
    )
    if "name_count" in columns:
        odds += np.log1p(columns["name_count"][rows])
    return float(1 / (1 + np.exp(-odds.max())))
