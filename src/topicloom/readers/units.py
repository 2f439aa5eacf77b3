"""Cutting a document into the units that a model sees: sentences, or short runs of speech."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from topicloom.documents import Block, Document
from topicloom.readers.sentences import guess_language, sentence_spans

# Sizes are in UTF-8 bytes, which measure Chinese and English about alike.
_LONGEST_SENTENCE = 600
_SHORT_UNIT = 110
_SHORTEST_CUE = 16
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 130  # characters

_PARAGRAPH = re.compile(r"\S(?:[^\n\r]++|(?:\r\n?+|\n)(?![^\S\n\r]*+[\n\r]))*+")
_LINE = re.compile(r"\S[^\n\r]*")
_LIST_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s")
_FIRST_WORD = re.compile(r"[!-\u024f]*")
_FINISHED = re.compile(r"[.!?。！？…][\"'”’»」』)）\]]*$")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_GAPS = [
    re.compile(rf"(?s:.*)(?:{gap})(?=\S)")
    for gap in (r"[\n\r][^\S\n\r]*+", r"[,;:.!?]\s++|[，；：。！？、]\s*+", r"\s")
]
_SPACE = re.compile(r"\s+")

Span = tuple[int, int]


@dataclass(slots=True)
class Units:
    """A document's units, and the structure that was found around them, by unit number."""

    texts: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # where each unit's own text starts
    cuts: list[int] = field(default_factory=list)  # the same, or before its heading or speaker
    paragraphs: list[int] = field(default_factory=list)  # and turns; none if the text has none
    pauses: list[int] = field(default_factory=list)
    headings: dict[int, int] = field(default_factory=dict)  # the highest level above the unit
    language: str = "en"


def split_units(document: Document) -> Units:
    """Headings and speakers' names are no units; a code block or a table is one."""
    text, language = document.text, guess_language(document.text)
    units = Units(language=language)
    cue_starts = [cue.start for cue in document.cues]
    pauses = set(document.pauses)
    lead: int | None = None  # where the headings and labels before the next unit begin
    for block in document.blocks or [Block(0, len(text))]:
        first = len(units.texts)
        if block.kind in ("heading", "label"):
            lead = block.start if lead is None else lead
            if block.level:
                units.headings[first] = min(block.level, units.headings.get(first, block.level))
            continue
        if block.kind != "prose":
            spans = [(block.start, block.end)] if text[block.start : block.end].strip() else []
        elif cue_starts:
            spans = list(_spoken(text, block, language, cue_starts, pauses))
            units.paragraphs.append(first)
        else:
            spans = _written(text, block, language, units.paragraphs, first)
        if not spans:
            continue
        units.texts += [text[start:end] for start, end in spans]
        starts = [start for start, _ in spans]
        units.starts += starts
        units.cuts += starts
        if lead is not None:
            units.cuts[first], lead = lead, None
    return _completed(units, document)


def _completed(units: Units, document: Document) -> Units:
    text = document.text
    if not units.texts:  # nothing, or nothing but headings and signs
        return Units([text.strip()[:_LONGEST_SENTENCE]], [0], [0]) if text.strip() else Units()
    count = len(units.texts)
    units.texts = [
        _SPACE.sub(" ", unit[: 2 * _LONGEST_SENTENCE])
        if "\n" in unit or len(unit) > 2 * _LONGEST_SENTENCE
        else unit
        for unit in units.texts
    ]
    units.cuts[0] = 0
    units.headings.pop(count, None)
    paragraphs = sorted({0, *units.paragraphs} - {count})
    units.paragraphs = paragraphs if len(paragraphs) > 1 else []
    for unit in units.paragraphs[1:]:  # a paragraph takes its indent along
        cut = units.cuts[unit]
        before = text[max(cut - 16, 0) : cut]
        if (line := before.rstrip(" \t\u3000")).endswith(("\n", "\r")):
            units.cuts[unit] -= len(before) - len(line)
    units.pauses = sorted({bisect_left(units.starts, pause) for pause in document.pauses} - {count})
    return units


def _written(
    text: str, block: Block, language: str, paragraphs: list[int], first: int
) -> list[Span]:
    """The block's sentences. Those that open a paragraph are added to `paragraphs`."""
    shift = block.start
    sentences = iter(sentence_spans(text[shift : block.end], language))
    opens = closes = shift  # of the current sentence, which a line's end may cut short
    spans: list[Span] = []
    for paragraph in _PARAGRAPH.finditer(text, block.start, block.end):
        opening = []
        for start, end in _unwrapped(text, *paragraph.span()):
            # A line of signs alone, such as a rule, stays with the unit before it.
            if not (text[start].isalnum() or _WORD_CHARACTER.search(text, start, end)):
                continue
            opening.append(first + len(spans))
            while opens < end:
                if closes > start:
                    if opens < start:
                        opens = start
                    last = closes if closes <= end else opens + len(text[opens:end].rstrip())
                    if last - opens > _LONGEST_SENTENCE // 3:
                        spans += _shortened(text, opens, last)
                    else:
                        spans.append((opens, last))
                    if closes > end:
                        break
                opens, closes = next(sentences, (len(text), 0))
                opens, closes = opens + shift, closes + shift
        # Lines of several sentences are paragraphs; lines of one are a list.
        several = opening and first + len(spans) - opening[0] > 1.5 * len(opening)
        paragraphs += opening if several else opening[:1]
    return spans


def _unwrapped(text: str, start: int, end: int) -> list[Span]:
    """The lines of a paragraph, joined where only the width of the page had broken them."""
    if text.find("\n", start, end - 1) < 0 and text.find("\r", start, end - 1) < 0:
        return [(start, end)]
    lines = [line.span() for line in _LINE.finditer(text, start, end)]
    width = sorted([last - first for first, last in lines])[len(lines) * 9 // 10]
    joined = lines[:1]
    for (first, last), line in pairwise(lines):
        runs_on = text[line[0]].islower() and text[last - 1] not in ".!?"
        if runs_on or (width <= _WIDEST_WRAP and _is_full(text, first, last, line[0], width)):
            joined[-1] = joined[-1][0], line[1]
        else:
            joined.append(line)
    return joined


def _is_full(text: str, start: int, end: int, following: int, width: int) -> bool:
    """Whether the line had no room left for the word that follows it."""
    word = _FIRST_WORD.match(text, following)
    return (
        end - start + (len(word[0]) if word else 0) >= 0.85 * width
        and _size(text, start, end) >= _NARROWEST_WRAP
        and not _LIST_ITEM.match(text, following)
    )


def _spoken(
    text: str, block: Block, language: str, cue_starts: list[int], pauses: set[int]
) -> Iterator[Span]:
    """Sentences, which may span cues. Where punctuation is missing, the cues themselves."""
    for first, last in sentence_spans(text[block.start : block.end], language):
        start, end = block.start + first, block.start + last
        unpunctuated = _size(text, start, end) > _LONGEST_SENTENCE or not _FINISHED.search(
            text, max(start, end - 5), end
        )
        inner = cue_starts[bisect_right(cue_starts, start) : bisect_left(cue_starts, end)]
        for before, cue in pairwise([start, *inner]):
            # Recognisers can give each word a cue of its own.
            if cue in pauses or (
                unpunctuated
                and (
                    _size(text, before, cue) > _SHORTEST_CUE
                    or _size(text, start, cue) > _SHORT_UNIT / 2
                )
            ):
                yield from _shortened(text, start, cue - 1)
                start = cue
        yield from _shortened(text, start, end)


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence itself or, if it is too long to be one, short runs of its words."""
    size = _size(text, start, end)
    if size > _LONGEST_SENTENCE:
        length = _SHORT_UNIT * (end - start) // size
        while end - start > 1.5 * length:
            cut = last_gap(text, start, start + length)
            if not text[cut - 1].isspace() and text[cut - 1] < "\u0e00":  # inside a long word
                space = _SPACE.search(text, cut, end)
                if space is None:
                    break
                cut = space.end()
            if piece := text[start:cut].rstrip():
                yield start, start + len(piece)
            start = cut
    yield start, end


def last_gap(text: str, start: int, limit: int) -> int:
    """The best place to cut after `start`, up to `limit`: a line, a clause, a word or a letter."""
    late = (start + limit) // 2
    for gap, first in zip([*_GAPS, _GAPS[-1]], (late, late, late, start), strict=True):
        if match := gap.match(text, first, limit + 1):
            return match.end()
    for cut in range(limit, max(start, limit - 16), -1):
        pair = text[cut - 1 : cut + 1]
        if pair != "\r\n" and "\u200d" not in pair and unicodedata.category(pair[-1])[0] != "M":
            return cut
    return limit


def _size(text: str, start: int, end: int) -> int:
    return len(text[start:end].encode(errors="replace"))
