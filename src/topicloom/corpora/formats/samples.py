"""The model-written samples that come with the package, for the `demo` preset."""

from collections.abc import Iterator
from pathlib import Path

from topicloom.corpora.formats.base import Format, Inputs, Row, utf8
from topicloom.corpora.formats.composed import compose
from topicloom.corpora.formats.discourse import sentence, tokens
from topicloom.corpora.formats.markdown import page, read_blocks
from topicloom.documents import Split

_FOLDER = Path(__file__).parents[1] / "samples"
_DOCUMENTS: dict[Split, int] = {"train": 12, "dev": 6, "test": 6}


def _read_pages(inputs: Inputs) -> Iterator[Row]:
    """Each file is a pool of sections, from which short documents are composed."""
    pools = [
        page(file.stem, read_blocks(inputs.text(file)), inputs.language) for file in inputs.files()
    ]
    sections = [pool.window(*span) for pool in pools for span in pool.spans]
    return compose(sections, _DOCUMENTS, range(3, 5), range(3, 6), inputs.seed)


def _read_edus(inputs: Inputs) -> Iterator[Row]:
    """A sentence on each line, with | between its discourse units."""
    for file in inputs.files():
        for number, line in enumerate(utf8(file.read_bytes(), file).splitlines(), 1):
            yield None, sentence(f"{file.stem}:{number}", map(tokens, line.split("|")))


SAMPLE_PAGES = Format(_read_pages, embedded=lambda: _FOLDER / "pages")
SAMPLE_EDUS = Format(_read_edus, embedded=lambda: _FOLDER / "edus.txt")
