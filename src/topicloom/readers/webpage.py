"""HTML: the text that a reader of the page sees."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from topicloom.documents import Block, BlockKind, Document, Dropped
from topicloom.errors import UserError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MAX_DEPTH = 5000

_NESTING = re.compile(
    r"<(/?)(?:div|span|section|article|aside|main|nav|footer|table|[oud]l|blockquote)[\s>]", re.I
)
_UNSEEN = ["script", "style", "template", "noscript", "svg", "iframe", "select", "button", "rt"]
_FURNITURE = (
    "nav, footer:not(blockquote footer), [hidden], [role=navigation], [role=contentinfo], "
    "[style*='display:none'], [style*='display: none'], a.headerlink, .mw-editsection"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = {
    *("p", "div", "section", "article", "main", "header", "aside", "blockquote", "address"),
    *("ul", "ol", "dl", "figure", "details", "form", "fieldset", "center", "hr", "table"),
}
_LINES = {"br", "li", "dt", "dd", "tr", "caption", "figcaption", "summary", "footer", "legend"}
_SPACE = re.compile(r"[ \t\r\n\f]+")


def read_html(source: str, name: str) -> Document:
    from selectolax.lexbor import LexborHTMLParser

    depths = accumulate(-1 if closing else 1 for closing in _NESTING.findall(source))
    if max(depths, default=0) > MAX_DEPTH:  # HTML's parsing rules take quadratic time in the depth
        raise UserError(f"{name}: elements are nested deeper than the limit of {MAX_DEPTH}")
    page = LexborHTMLParser(source)
    page.strip_tags(_UNSEEN)
    if page.body is None:
        return Document(name, "", "html")
    furniture = {node.mem_id for node in page.body.css(_FURNITURE)} - {page.body.mem_id}
    dropped: list[Dropped] = []
    texts, blocks, position = [], [], 0
    for text, kind, level in _parts(page.body, furniture, dropped):
        texts.append(text)
        blocks.append(Block(position, position + len(text), kind, level))
        position += len(text) + 2
    return Document(name, "\n\n".join(texts), "html", blocks, dropped=dropped)


def _parts(
    body: LexborNode, furniture: set[int], dropped: list[Dropped]
) -> Iterator[tuple[str, BlockKind, int]]:
    """The page's blocks. The walk keeps its own stack, since pages nest without limit."""
    pieces: list[str] = []
    whole: LexborNode | None = None  # the heading, listing or table that is being read
    stack: list[tuple[LexborNode, bool]] = [(body, False)]
    while stack:
        node, leaving = stack.pop()
        tag = node.tag or ""
        if tag == "-text":
            text = node.text_content or ""
            pieces.append(text if whole and whole.tag == "pre" else _SPACE.sub(" ", text))
            continue
        if node.mem_id in furniture:
            if text := " ".join(node.text(separator=" ").split()):
                dropped.append(Dropped("navigation, footer or hidden text", text))
            continue
        if whole is None and (tag in _PARAGRAPHS or tag in _HEADINGS or tag in ("pre", "body")):
            yield from _finished(pieces, "body")
            whole = node if not leaving and _is_one_block(node) else None
        elif whole is node:
            yield from _finished(pieces, tag)
            whole = None
        elif tag in ("td", "th"):
            pieces.append("\t" if leaving else "")
        elif tag in _LINES or tag in _PARAGRAPHS:
            in_cell = whole is not None and whole.tag == "table" and tag != "tr"
            pieces.append(" " if in_cell else "\n" if leaving or tag == "li" else "")
        if not leaving:
            stack.append((node, True))
            stack += [(child, False) for child in reversed([*node.iter(include_text=True)])]


def _is_one_block(node: LexborNode) -> bool:
    if node.tag == "table":  # old pages and e-mails are laid out in tables
        layout = node.css_first("td table, h1, h2, h3, h4, p + p, br + br")
        return layout is None and len(node.css("td, th")) > 1
    return node.tag == "pre" or node.tag in _HEADINGS


def _finished(pieces: list[str], tag: str) -> Iterator[tuple[str, BlockKind, int]]:
    text = "".join(pieces)
    pieces.clear()
    if not text.strip():
        return
    if tag == "pre":
        yield text.strip("\n"), "code", 0
    elif tag in _HEADINGS:
        yield " ".join(text.split()), "heading", _HEADINGS[tag]
    else:
        rows = (map(str.split, line.strip().split("\t")) for line in text.split("\n"))
        lines = ("\t".join(map(" ".join, cells)) for cells in rows)
        yield "\n".join(filter(None, lines)), "table" if tag == "table" else "prose", 0
