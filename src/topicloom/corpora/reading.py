"""A user's segmented documents, read straight from a file or folder."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from topicloom.corpora.formats.base import Inputs, load_format
from topicloom.corpora.prepare import outline
from topicloom.documents import Segmented
from topicloom.errors import UserError

_BY_SUFFIX = {
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".md": "markdown",
    ".markdown": "markdown",
    ".ref": "ref",
}
_BY_CONTENT = {
    "wiki727k": re.compile(r"^========,\d", re.M),
    "jsonl": re.compile(r'\A[\s\[]*\{\s*"'),
    "ref": re.compile(r"^={8,}\s*(?:;|$)", re.M),
    "wikitext": re.compile(r"^==.+==\s*$", re.M),
}


def read_segmented(
    path: Path | str,
    format: str | None = None,
    language: str | None = None,
    depth: int = 1,
    encoding: str | None = None,
) -> list[Segmented]:
    """Every document at `path`, with its lead, and with headings down to `depth` as boundaries.

    Without `format`, each file's suffix or content tells which it has.
    """
    inputs = Inputs(Path(path), language=language, encoding=encoding)
    try:
        if format is None:
            documents = [each for file in inputs.files() for each in _read_file(file, inputs)]
        else:
            documents = [document for _, document in load_format(format).read(inputs)]
    except OSError as error:
        raise UserError(f"{error.filename or path}: {error.strerror}") from error
    documents = [outline(document, depth, lead=True) for document in documents if document.units]
    if not documents:
        raise UserError(f"{path}: no text found")
    return documents


def _read_file(file: Path, inputs: Inputs) -> Iterator[Segmented]:
    for _, document in load_format(_format_of(file, inputs)).read(replace(inputs, root=file)):
        named_after_file = re.fullmatch(rf"{re.escape(file.name)}(:\d+)?", document.id)
        yield replace(document, id=str(file.parent / document.id)) if named_after_file else document


def _format_of(file: Path, inputs: Inputs) -> str:
    if file.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix.lower()]
    text = inputs.text(file)
    for name, mark in _BY_CONTENT.items():
        if mark.search(text):
            return name
    raise UserError(
        f'{file}: no segments are marked. Give JSON Lines with "segments", Markdown (.md) with '
        "headings, or a sentence on each line with ========== between segments."
    )
