"""Web pages in Markdown: their sentences, and which of them hold a link or bold text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row
from topicloom.documents import Segmented
from topicloom.readers.sentences import sentence_spans

BOILERPLATE_PAGES = 3  # a paragraph on this many pages, numbers aside, is boilerplate
BOILERPLATE_BYTES = 30  # unless it is shorter than this, like "For example:"

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n.*?\n\1\r?$", re.S | re.M)
_CONTAINER = re.compile(r"^:::.*", re.M)
# CommonMark does not close bold text between Chinese punctuation and a letter; sites do.
_UNCLOSED_BOLD = re.compile(r"\*\*(.+?)\*\*")


@dataclass
class Block:
    """A heading or a paragraph."""

    level: int  # 0 for a paragraph
    text: str = ""
    linked: set[int] = field(default_factory=set)  # positions in `text`
    bold: set[int] = field(default_factory=set)

    def append(self, text: str, linked: bool, bold: bool) -> None:
        positions = range(len(self.text), len(self.text) + len(text))
        self.linked.update(positions if linked else ())
        self.bold.update(positions if bold else ())
        self.text += text


def _block(level: int, tokens: list[Token]) -> Block:
    block = Block(level)
    inside: Counter[str] = Counter()
    for token in tokens:
        inside[token.tag] += token.nesting
        linked, bold = inside["a"] > 0, inside["strong"] > 0
        if token.type == "text":
            for number, piece in enumerate(_UNCLOSED_BOLD.split(token.content)):
                block.append(piece, linked, bold or number % 2 == 1)
        elif token.type == "code_inline":
            block.append(token.content, linked, bold)
        elif token.type in ("softbreak", "hardbreak"):
            block.append(" ", linked, bold)
    return block


def read_blocks(source: str) -> list[Block]:
    """The headings and paragraphs, list items among them. Code, tables and HTML are left out."""
    text = _CONTAINER.sub("", _FRONT_MATTER.sub("", source))
    return [
        _block(int(opener.tag[1]) if opener.type == "heading_open" else 0, inline.children or [])
        for opener, inline in pairwise(_PARSER.parse(text))
        if opener.type in ("heading_open", "paragraph_open")
    ]


def page(id: str, blocks: list[Block], language: str | None) -> Segmented:
    titles = {block.text.strip() for block in blocks if block.level}
    levels = [block.level for block in blocks if block.level]
    if len(levels) > 1 and 0 < blocks[0].level < min(levels[1:]):  # the page's own title
        blocks, levels = blocks[1:], levels[1:]
    top = min(levels, default=1)
    builder = Builder(id)
    document = builder.document
    for block in blocks:
        if block.level:
            builder.heading(block.level - top + 1, block.text.strip())
        elif block.text.strip() not in titles:  # a table of contents repeats them
            spans = sentence_spans(block.text, language)
            spans = [(a, b) for a, b in spans if any(map(str.isalpha, block.text[a:b]))]
            for position, (start, end) in enumerate(spans, len(document.units)):
                if not block.linked.isdisjoint(range(start, end)):
                    document.linked.append(position)
                if not block.bold.isdisjoint(range(start, end)):
                    document.bold.append(position)
            builder.add([block.text[start:end] for start, end in spans], paragraph=True)
    return document


def _wording(block: Block) -> int:
    return hash(re.sub(r"[\d\s]+", "", block.text))


def _read(inputs: Inputs) -> Iterator[Row]:
    files = inputs.shuffled_files()
    pages: Counter[int] = Counter()
    for blocks in map(read_blocks, map(inputs.text, files)):
        long = (block for block in blocks if len(block.text.encode()) >= BOILERPLATE_BYTES)
        pages.update(set(map(_wording, long)))
    for file in files:
        blocks = read_blocks(inputs.text(file))
        blocks = [b for b in blocks if b.level or pages[_wording(b)] < BOILERPLATE_PAGES]
        yield None, page(inputs.name(file), blocks, inputs.language)


MARKDOWN = Format(_read, shuffled=True, keep_single=False)
