"""Where the sentences of a text start and end."""

import re
from collections.abc import Iterator

from sentencex import segment

# sentencex pairs quotes and brackets over any distance, in more than linear time.
_WINDOW = 1000
# A boundary this near the end of a window was judged without seeing the next word.
_MARGIN = 40

# sentencex panics on some spaces outside ASCII, and can't be given half a surrogate pair.
_UNSAFE = re.compile(r"[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_GERMAN = re.compile(r" (?:der|die|das|und|ist|nicht|von|mit|ein|eine|den|im|ich|wir|zu) ")
_ENGLISH = re.compile(r" (?:the|and|is|not|of|with|a|to|that|we|you|it) ")
# "im 19. Jahrhundert": sentencex knows ordinals only before the name of a month.
_ORDINAL = re.compile(
    r"\b(?:[aiAI]m|[dD](?:e[mnrs]|as|ie)|[vV]om|[zZ]u[mr]|ins|beim|(?:sein|ihr)e[mnrs]?"
    r"|und|bis)\s\d{1,3}\.$"
)


def sentence_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """Each sentence's start and end, without the space around it. A blank line always ends one.

    `language` is a code such as "en", "de" or "zh"; without it, the text's common words decide.
    """
    text = _tamed(text)
    language = language or guess_language(text)
    spans: list[tuple[int, int]] = []
    start = 0
    for end in _ends(text, language):
        piece = text[start:end].lstrip()
        if piece:
            first = end - len(piece)
            last = first + len(piece.rstrip())
            if language == "de" and spans and _ends_in_ordinal(text, spans[-1][1], first):
                first = spans.pop()[0]
            spans.append((first, last))
        start = end
    return spans


def guess_language(text: str) -> str:
    """Whose abbreviations apply: "de" or "en". Chinese is split alike under both."""
    sample = text[:2000]
    german = len(_GERMAN.findall(sample))
    return "de" if german and german > len(_ENGLISH.findall(sample)) else "en"


def _tamed(text: str) -> str:
    """The text with plain spaces and line feeds, and every character still in its place."""
    if not text.isascii():
        text = _UNSAFE.sub(lambda odd: " " if odd[0].isspace() else "\ufffd", text)
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def _ends(text: str, language: str) -> Iterator[int]:
    position = 0
    for stop in [*(gap.start() for gap in _BLANK_LINE.finditer(text)), len(text)]:
        while stop - position > _WINDOW:
            limit = position + _WINDOW - _MARGIN
            end = restart = position
            for piece in segment(language, text[position : position + _WINDOW]):
                end += len(piece)
                if end > limit:
                    break
                restart = end
                yield end
            if restart == position:  # one sentence fills the window: read on from a late word
                restart = max(text.rfind(" ", position, limit - _MARGIN), limit - 2 * _MARGIN)
            position = restart
        for piece in segment(language, text[position:stop])[:-1]:
            position += len(piece)
            yield position
        position = stop
        yield stop


def _ends_in_ordinal(text: str, end: int, next_start: int) -> bool:
    return (
        text[end - 2 : end - 1].isdigit()
        and text.count("\n", end, next_start) < 2
        and _ORDINAL.search(text, max(end - 12, 0), end) is not None
    )
