"""Telling which form a user's file has, and handing it to that form's reader."""

import re
from pathlib import Path

from topicloom.documents import Document
from topicloom.readers import captions, chats, exports, jsons, markdown, records, webpage
from topicloom.readers.source import read_text, unsupported

_OTHER_SUFFIXES = {
    ".csv": "a CSV table",
    ".tsv": "a TSV table",
    ".ipynb": "a Jupyter notebook",
    ".eml": "a MIME e-mail",
    ".mht": "a web archive (MHTML)",
    ".mhtml": "a web archive (MHTML)",
    ".lrc": "a lyrics file (LRC)",
}
_OTHER_STARTS = {
    re.compile(r"\[Script Info\]"): "a SubStation Alpha subtitle file (ASS)",
    re.compile(r"\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\s"): "a SubViewer subtitle file (SBV)",
    re.compile(r"<\?xml |<tt[ >]"): "an XML file",
}
_SUBTITLES = re.compile(r"WEBVTT|(?:\d+\s+|\[)?\d+:\d\d?(?::\d\d?)?[,.]\d+ *--> *\d")
_HTML = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE
)


def read(path: str | Path, encoding: str | None = None) -> list[Document]:
    """The documents in a file: one, or one for each line of JSON Lines. "-" is standard input."""
    return parse(read_text(path, encoding), str(path))


def parse(text: str, name: str) -> list[Document]:
    """The documents in the text of the file called `name`."""
    suffix = Path(name).suffix.lower()
    head = text[:4000].lstrip()
    if not head and not text.strip():
        return [Document(name, text)]
    if suffix in _OTHER_SUFFIXES:
        raise unsupported(name, _OTHER_SUFFIXES[suffix])
    if suffix in (".md", ".markdown", ".mdx"):
        return [markdown.read_markdown(text, name)]
    if jsons.is_json(head, name):
        return records.read_json(text, name)
    if suffix in (".vtt", ".srt") or _SUBTITLES.match(head):
        return [captions.read_subtitles(text, name)]
    if suffix in (".html", ".htm", ".xhtml") or _HTML.match(head):
        return [exports.read_telegram_page(text, name) or webpage.read_html(text, name)]
    for start, form in _OTHER_STARTS.items():
        if start.match(head):
            raise unsupported(name, form)
    return [chats.read_chat(text, name) or markdown.read_plain(text, name)]
