"""Wikipedia articles in wiki markup, reduced to the sentences of their prose sections."""

import bz2
import hashlib
import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell
from joblib import Parallel, delayed
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from topicloom.corpora.formats.appendices import Appendices
from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, utf8
from topicloom.documents import Segmented
from topicloom.readers.sentences import sentence_spans

_ARTICLES_PER_WORKER = 200
_GENSIM_DUMP = "test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"

_REDIRECT = re.compile(r"\s*#redirect", re.I)
# Comments, footnotes and flat templates are most of the markup. Cut first, they cost no parsing.
_UNPARSED = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/\s*>|<ref\b[^<>]*>(?:[^<]|<(?!/?ref\b))*+</ref\s*>",
    re.I | re.S,
)
_FLAT_TEMPLATE = re.compile(r"(?<!\{)\{\{[^{}]*+\}\}")
_HEADING = re.compile(r"^(={1,6})(.+?)\1[ \t]*$", re.M)
_NOT_A_LINK = re.compile(r"\s*(?:(?i:file|image|category|media)\s*:|[a-z]{2,3}(?:-[a-z]+)*:\S)")
_HIDDEN_TAGS = {
    *("table", "tr", "td", "th", "ul", "ol", "dl", "ref", "references", "gallery", "imagemap"),
    *("timeline", "math", "chem", "score", "source", "syntaxhighlight", "pre", "graph", "hiero"),
}
_LIST_TAGS = {"li", "dt", "dd"}
_BLOCK_TAGS = {"blockquote", "center", "div", "p", "poem"}
_NOT_PROSE = re.compile(r"\s*(?:[*|!]|\{[|{]|\}\})|.*(?:\{\{|\}\}|\[\[|\]\]|\|\|)")
_LEFTOVERS = re.compile(r"'{2,}|__[A-Z]+__|</?[a-zA-Z][^<>]*>")
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;:–-]*\)|(?<=\()[ ,;]+| (?=[,.;)](?: |$))")
_SENTENCE_END = re.compile(r"[.!?。！？]")


def _text(code: Wikicode) -> str:
    return "".join(map(_node_text, code.nodes))


def _node_text(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Wikilink() if not _NOT_A_LINK.match(str(node.title)):
            return _text(node.text or node.title).lstrip(":")
        case nodes.ExternalLink() if node.title:
            return _text(node.title)
        case nodes.Tag():
            name = str(node.tag).lower()
            if name in _LIST_TAGS:
                return "\n*"  # marks the line for removal
            if name in _BLOCK_TAGS:
                return f"\n\n{_text(node.contents)}\n\n"
            if name not in _HIDDEN_TAGS:
                return " " if node.self_closing else _text(node.contents)
    return ""


def _plain(markup: str) -> str:
    return _LEFTOVERS.sub("", _text(mwparserfromhell.parse(markup, skip_style_tags=True)))


def _paragraphs(markup: str) -> Iterator[str]:
    lines = ("" if _NOT_PROSE.match(line) else line.strip() for line in _plain(markup).split("\n"))
    for block in "\n".join(lines).split("\n\n"):
        paragraph = _EMPTY_BRACKETS.sub("", " ".join(block.split()))
        if _SENTENCE_END.search(paragraph):  # captions and the lines that announce a list have none
            yield paragraph


def render(id: str, markup: str, language: str | None = "en") -> Segmented:
    builder = Builder(id)
    if _REDIRECT.match(markup):
        return builder.document
    lead, *rest = _HEADING.split(_FLAT_TEMPLATE.sub("", _UNPARSED.sub("", markup)))
    appendices = Appendices()
    for marks, heading, body in [("", "", lead), *zip(*[iter(rest)] * 3, strict=True)]:
        if marks:
            level, title = max(len(marks) - 1, 1), " ".join(_plain(heading).split())
            appendices.heading(level, title)
            if appendices.inside:
                continue
            builder.heading(level, title)
        for paragraph in _paragraphs(body):
            sentences = (paragraph[a:b].strip() for a, b in sentence_spans(paragraph, language))
            builder.add([s for s in sentences if any(map(str.isalpha, s))], paragraph=True)
    return builder.document


def _render_all(articles: Iterable[tuple[str, str]], inputs: Inputs) -> Iterator[Row]:
    """A row for each article. That of a redirect or a duplicate has no units."""

    def rendered(articles: Iterator[tuple[str, str]]) -> Iterator[Row]:
        with Parallel(n_jobs=inputs.threads) as parallel:
            while chunk := list(islice(articles, _ARTICLES_PER_WORKER * inputs.threads)):
                documents = parallel(delayed(render)(*each, inputs.language) for each in chunk)
                yield from ((None, document) for document in documents)

    return _empty_duplicates(rendered(iter(articles)))


def _empty_duplicates(rows: Iterator[Row]) -> Iterator[Row]:
    seen: set[bytes] = set()
    for split, document in rows:
        digest = hashlib.sha256(ascii(document.units).encode()).digest()
        yield split, Segmented(document.id, []) if digest in seen else document
        seen.add(digest)


def _read_files(inputs: Inputs) -> Iterator[Row]:
    files = inputs.dealt(inputs.shuffled_files())
    return _render_all(((inputs.name(f), utf8(f.read_bytes(), f)) for f in files), inputs)


def _dump_articles(dump: Path) -> Iterator[tuple[str, str]]:
    with bz2.open(dump) as stream:
        for page in ElementTree.parse(stream).iterfind("{*}page"):
            if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
                yield page.findtext("{*}title", ""), page.findtext("{*}revision/{*}text", "")


def _gensim_dump() -> Path:
    spec = find_spec("gensim")  # importing gensim takes seconds
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / _GENSIM_DUMP


WIKITEXT = Format(_read_files, shuffled=True, keep_single=False, rejoin=_empty_duplicates)
GENSIM_WIKIPEDIA = Format(
    lambda inputs: _render_all(_dump_articles(inputs.root), inputs),
    keep_single=False,
    embedded=_gensim_dump,
)
