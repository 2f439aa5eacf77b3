"""Corpora in the .ref format whose titles stand in the text and would give boundaries away."""

import re
from collections.abc import Iterator

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row
from topicloom.corpora.formats.ref import REF
from topicloom.documents import Segmented

_LONGEST_TITLE = 200
_NUMBERED = re.compile(
    r"(?:(?i:chapter|book|part|letter)|ACT|SCENE) (?:[IVXLC]+|\d+|[A-Z][A-Za-z-]+)\b"
    r"|(?:[IVXLC]+|\d+)(?:[.—]|$)"
)
_CAPITALS = re.compile(
    r"[^a-z]{8,}\s(?=\W?[A-Z]\W? ?[a-z])"
)  # a title run into the first paragraph


def _is_title(line: str) -> bool:
    words = re.findall(r"[A-Za-z'’]{4,}", line)
    capitalised = all(word[0].isupper() for word in words) or line[:8].isupper()
    return len(line) <= _LONGEST_TITLE and (capitalised or bool(_NUMBERED.match(line)))


def _without_chapter_titles(book: Segmented) -> Segmented:
    builder = Builder(book.id)
    for start, end in book.spans:
        first, *paragraphs = book.units[start:end]
        if _is_title(first):
            title = first
        else:
            title = capitals[0] if (capitals := _CAPITALS.match(first)) else ""
            paragraphs.insert(0, first.removeprefix(title))
        builder.heading(title=title.strip())
        for paragraph in paragraphs:
            if not (_NUMBERED.match(paragraph) and _is_title(paragraph)):
                builder.add([paragraph], paragraph=True)
    return builder.document


def _read_fiction(inputs: Inputs) -> Iterator[Row]:
    return ((None, _without_chapter_titles(book)) for _, book in REF.read(inputs))


def _read_wikipedia300(inputs: Inputs) -> Iterator[Row]:
    return ((None, article.window(1, len(article.units))) for _, article in REF.read(inputs))


FICTION = Format(_read_fiction, shuffled=True)
WIKIPEDIA300 = Format(_read_wikipedia300, shuffled=True)
