"""Cuts a turn into the pieces that the tokenizer reads, and the asides that it is spared."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from topicloom.documents import Turn

Span = tuple[int, int]

LONGEST_SENTENCE = 100  # words; a tree's cost grows with the square
_ASIDE = r"""
    (?<!\S)\S{300,}                                                  # pasted data
  | <(?:file|photo|video|link|location|emoticon|gif|image|Media\ )\w{0,30}>  # an attachment
  | (?![©®™])(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X
  | (?:(?<![\d\p{P}])|(?<=[.!?]))[:;]['-]?(?:\)+|\(+|D+|[Pp]|\*+)(?![\w/])
  | (?<!\S)(?:[:;=]['-]?(?:\)+|\(+|[DPpOoSs3/\\|\]\[])|</?3+|[xX]D+|\^_?\^|-_-)(?![^\s.,!?])
"""
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_BREAK = regex.compile(rf"(?P<aside>{_ASIDE})|(?P<line>[{_LINE_ENDS}])", regex.VERBOSE)
_BLANK = regex.compile(r"[\s\p{Cc}\p{Cs}\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# At most 5,000 characters, ending with a sentence if one ends there, or else with a word.
_STRETCH = regex.compile(r"(?=\S)(?:.{1,5000}$|.{1,5000}(?<=[.!?]) |.{1,5000} |.{5000})")
_AUXILIARIES = "ca|can|wo|do|does|did|is|are|was|were|has|have|had|could|would|should|ai"
# What the tokenizer may leave whole: hasty contractions, and the marks after an address.
_WORD = regex.compile(
    rf"""(?<![^ ])(?:
        (?:{_AUXILIARIES})(?=nt$)
      | (?:he|she|that|what|there|where)(?=s$) | i(?=(?:m|ve)$) | (?:you|they)(?=(?:re|ve|ll|d)$)
      | (?:https?://|www\.)[^ ]*[^ .,!?](?=[.,!?]+$)
    ) | [^ ]+""",
    regex.VERBOSE | regex.IGNORECASE,
)
# The only cuts between two letters: anywhere else, the tokenizer has broken a word, as in "u m".
_CONTRACTION = regex.compile(
    rf"""(?:{_AUXILIARIES})\ (?:nt|not) | (?:gon|wan)\ na | (?:got|out)\ ta | a\ lot | i\ m
      | (?:he|she|it|that|what|there|here|where|who|why|how|let)\ s | (?:you|they)\ re
      | (?:i|you|they|would|could|should)\ ve | (?:i|you|they|we|it|that|what)\ (?:ll|d)
      | \w+\ n['’]t | (?:lem|gim)\ me | du\ n | n\ no""",
    regex.VERBOSE | regex.IGNORECASE,
)
_OPENERS = {"and", "but", "so", "because", "then", "i"}


class Piece(NamedTuple):
    start: int
    text: str  # as long as what it stands for, with a space for each invisible character
    aside: bool


def pieces(turn: Turn) -> Iterator[Piece]:
    """A speaker's new line is a new message. In text with no speaker it is only a space."""
    text = _BLANK.sub(" ", turn.text)

    def prose(start: int, end: int) -> Iterator[Piece]:
        for stretch in _STRETCH.finditer(text[start:end]):
            yield Piece(start + stretch.start(), stretch[0].rstrip(), False)

    position = 0
    for found in _BREAK.finditer(turn.text):
        if found["aside"] or turn.speaker:
            yield from prose(position, found.start())
            position = found.end()
        if found["aside"]:
            yield Piece(found.start(), found[0], True)
    yield from prose(position, len(text))


def words_in(text: str, start: int, end: int) -> list[Span]:
    """The words of one token. Most tokens are one word."""
    return [(start + word.start(), start + word.end()) for word in _WORD.finditer(text[start:end])]


def mended(text: str, words: Iterable[Span]) -> list[Span]:
    """The words, with those joined again that were cut in the middle."""
    whole: list[Span] = []
    for start, end in words:
        if whole and whole[-1][1] == start and text[start - 1 : start + 1].isalpha():
            first = whole[-1][0]
            if not _CONTRACTION.fullmatch(f"{text[first:start]} {text[start:end]}"):
                start = whole.pop()[0]
        whole.append((start, end))
    return whole


def shortened(text: str, words: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """Cut an overlong sentence after a mark, or else before a word that often opens a clause."""

    def merit(cut: int) -> tuple[bool, bool, int]:
        before, after = (text[slice(*words[position])] for position in (cut - 1, cut))
        return before in (",", ";", ":", ".", "?", "!"), after.lower() in _OPENERS, cut

    first = 0
    while len(words) - first > LONGEST_SENTENCE:
        cut = max(range(first + LONGEST_SENTENCE // 5, first + LONGEST_SENTENCE // 2), key=merit)
        yield words[first:cut]
        first = cut
    yield words[first:]
