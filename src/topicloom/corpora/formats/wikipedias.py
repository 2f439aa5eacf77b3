"""German and Chinese Wikipedia articles that others have already turned into plain text."""

import re
from collections.abc import Iterator

from topicloom.corpora.formats.appendices import Appendices
from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, utf8
from topicloom.readers.sentences import sentence_spans

_GERMAN_HEADING = re.compile(r"(=+) ?(.*)")
_CHINESE_HEADING = re.compile(r"(#+) (?:[\d.]+(?: |$))?(.*)")
_NOT_PROSE = re.compile(r"[*#:;|!]|.*(?:\{\{|\}\}|\[\[|\]\]|\|)")


def _prose(text: str, heading: re.Pattern[str], builder: Builder) -> Iterator[str]:
    """The lines outside appendices. Headings go to `builder`, and leave a blank line."""
    appendices = Appendices()
    for line in map(str.strip, text.split("\n")):
        if match := heading.fullmatch(line):
            level = max(len(match[1]) - 1, 1)
            appendices.heading(level, match[2])
            if not appendices.inside:
                builder.heading(level, match[2])
            yield ""
        elif not appendices.inside:
            yield line


def _read_german(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.shuffled_files():
        builder = Builder(inputs.name(file))
        previous = ""
        for line in _prose(utf8(file.read_bytes(), file), _GERMAN_HEADING, builder):
            if line:
                builder.add([line], paragraph=not previous)
            previous = line
        yield None, builder.document


def _read_chinese(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.shuffled_files():
        builder = Builder(inputs.name(file))
        _title, _, text = utf8(file.read_bytes(), file).partition("\n")
        for line in _prose(text, _CHINESE_HEADING, builder):
            if "。" in line and not _NOT_PROSE.match(line):
                builder.add([line[a:b] for a, b in sentence_spans(line, "zh")], paragraph=True)
        yield None, builder.document


DEWIKI = Format(_read_german, shuffled=True, keep_single=False)
ZHWIKI = Format(_read_chinese, shuffled=True, keep_single=False)
