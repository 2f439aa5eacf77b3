"""Markdown and plain text. The text is kept as it is; only its structure is noted."""

import re
from functools import cache
from typing import TYPE_CHECKING

from topicloom.documents import Block, BlockKind, Document
from topicloom.readers.source import LINE_END

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = re.compile(r"\n {0,3}(?:#{1,6} +\S|```|~~~|(?:={3,}|-{3,}) *\n|(?:\| *)?:?-+:? *\|)")
_FRONT_MATTER = re.compile(r"---\s*\n[\w-]+:(?:.*\n){1,200}?(?:---|\.\.\.)[ \r]*\n")
_FENCED: dict[str, BlockKind] = {"heading_open": "heading", "fence": "code", "table_open": "table"}


def read_markdown(text: str, name: str) -> Document:
    return Document(name, text, "markdown", _blocks(text, _FENCED | {"code_block": "code"}))


def read_plain(text: str, name: str) -> Document:
    """Text of no declared form. Markdown's headings, fences and tables count; indents don't."""
    if _MARKUP.search("\n" + text.replace("\r", "\n")):
        blocks = _blocks(text, _FENCED, longest_title=1)
        if any(block.kind != "prose" for block in blocks):
            return Document(name, text, "markdown", blocks)
    return Document(name, text)


def _blocks(text: str, kinds: dict[str, BlockKind], longest_title: int = 3) -> list[Block]:
    front = _FRONT_MATTER.match(text)
    position = front.end() if front else 0
    blocks = [Block(0, position, "label")] if front else []
    body = text[position:]
    lines = [position, *(position + end.end() for end in LINE_END.finditer(body)), len(text)]
    for token in _parser().parse(body):
        if token.type not in kinds or token.map is None:
            continue
        kind, (first, last) = kinds[token.type], token.map
        start, end = lines[first], lines[last]
        # A heading in a quotation or a list is no section, nor is a paragraph above a rule.
        underlined = token.markup in ("-", "=")
        is_title = last - first <= longest_title + 1 and end - start < 250
        if kind == "heading" and (token.level or (underlined and not is_title)):
            continue
        level = int(token.tag[1]) if kind == "heading" else 0
        blocks += [Block(position, start), Block(start, end, kind, level)]
        position = end
    return [block for block in (*blocks, Block(position, len(text))) if block.start < block.end]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").disable(["inline", "text_join", "reference"])
