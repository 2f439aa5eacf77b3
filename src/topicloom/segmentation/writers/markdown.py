"""Markdown, with a heading above each segment that has none of its own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from topicloom.documents import Block, Document, Segment
from topicloom.segmentation.writers.results import Result, among_several, timespan, title
from topicloom.terminal import printable

_PARSER = MarkdownIt().enable("table")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_SPECIAL = re.compile(r"[\\`*_\[\]|~$<>&]|^[#+=-]|^\d+[.)](?=\s|$)")


def write_markdown(results: Iterable[Result]) -> Iterator[str]:
    for (analysis, segments), named in among_several(results):
        document = analysis.document
        if named:
            yield f"# {_escaped(' '.join(document.id.split()))}\n\n"
        for number, segment in enumerate(segments, 1):
            text = printable(segment.text).strip("\n").rstrip()
            kept = document.kind == "markdown" and _is_harmless(text)
            blocks = _blocks_in(document, segment)
            if not (kept and any(block.kind == "heading" for block in blocks[:2])):
                when = timespan(segment)
                yield f"## {_escaped(title(segment, number))}{f' ({when})' if when else ''}\n\n"
            yield f"{text if kept else _as_text(document, segment, blocks)}\n\n"


def _is_harmless(markdown: str) -> bool:
    """Whether it holds no HTML, and leaves no fence open to swallow what follows."""
    tokens = _PARSER.parse(f"{markdown}\n\n---")
    inner = [child for token in tokens for child in token.children or []]
    return tokens[-1].type == "hr" and not any("html" in token.type for token in tokens + inner)


def _blocks_in(document: Document, segment: Segment) -> list[Block]:
    first = bisect_right(document.blocks, segment.start, key=lambda block: block.end)
    last = bisect_left(document.blocks, segment.end, key=lambda block: block.start)
    return document.blocks[first:last]


def _as_text(document: Document, segment: Segment, blocks: list[Block]) -> str:
    parts, position = [], segment.start
    line_end = "  \n" if document.turns else "\n"
    for block in blocks:
        if block.kind in ("code", "table"):
            start, end = max(block.start, segment.start), min(block.end, segment.end)
            code = printable(document.text[start:end]).strip("\n")
            fence = "`" * max(3, *(len(run) + 1 for run in ["", *re.findall("`+", code)]))
            parts += [_escaped(document.text[position:start]), f"{fence}\n{code}\n{fence}"]
            position = end
    parts.append(_escaped(document.text[position : segment.end], line_end))
    return "\n\n".join(filter(None, parts))


def _escaped(text: str, line_end: str = "\n") -> str:
    return line_end.join(
        _SPECIAL.sub(_disarmed, line.strip()) for line in printable(text).strip().split("\n")
    )


def _disarmed(match: re.Match[str]) -> str:
    sign = match[0][-1]
    return match[0][:-1] + _ENTITIES.get(sign, f"\\{sign}")
