"""One HTML page that needs no script or network, with the boundary curve beside the text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from topicloom.documents import Segment
from topicloom.pages import render_page
from topicloom.segmentation.segmenter import Analysis
from topicloom.segmentation.writers.results import Result, timespan, title


class Row(NamedTuple):
    """A unit. The curve runs from its own score, at its top, to the next unit's."""

    text: str
    score: float
    next_score: float
    opens_paragraph: bool
    is_code: bool


def write_html(results: Iterable[Result]) -> Iterator[str]:
    return render_page(__package__, results=results, rows=_rows, title=title, timespan=timespan)


def _rows(analysis: Analysis, segment: Segment) -> Iterator[Row]:
    document, units = analysis.document, analysis.units
    first, last = bisect_right(units.cuts, segment.start), bisect_left(units.cuts, segment.end)
    scores = [segment.score, *analysis.places.scores[first:last], 0]
    if last < len(units.cuts) and units.cuts[last] == segment.end:
        scores[-1] = analysis.places.scores[last]
    spans = pairwise([segment.start, *units.cuts[first:last], segment.end])
    for unit, (start, end), pair in zip(
        range(first - 1, last), spans, pairwise(scores), strict=True
    ):
        block = bisect_right(document.blocks, units.starts[unit], key=lambda block: block.start)
        is_code = block > 0 and document.blocks[block - 1].kind in ("code", "table")
        paragraph = bisect_left(units.paragraphs, unit)
        opens = unit >= first and units.paragraphs[paragraph : paragraph + 1] == [unit]
        yield Row(document.text[start:end].rstrip(), *pair, opens, is_code)
