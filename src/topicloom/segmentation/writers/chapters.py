"""Chapters of a recording, for a YouTube description or a WebVTT track."""

import logging
from collections.abc import Iterable, Iterator
from html import escape

from topicloom.segmentation.writers.results import Result, among_several, clock, title
from topicloom.terminal import printable

log = logging.getLogger(__name__)

_FEWEST_SHOWN = 3  # by YouTube


def write_chapters(results: Iterable[Result]) -> Iterator[str]:
    for (analysis, segments), named in among_several(results):
        if 0 < len(segments) < _FEWEST_SHOWN:
            log.warning("%s: few chapters; ask for more with --segments N", analysis.document.id)
        if named:
            yield printable(f"== {analysis.document.id}\n")
        for number, segment in enumerate(segments, 1):
            start = segment.start_s if number > 1 else 0  # YouTube needs a chapter at 0:00
            yield f"{clock(start or 0)} {title(segment, number)}\n"


def write_webvtt(results: Iterable[Result]) -> Iterator[str]:
    yield "WEBVTT\n"
    for _, segments in results:
        # Chapters leave no gaps and don't overlap, so each ends where the next one starts.
        start = 0
        times = [segment.start_s for segment in segments[1:]] + [s.end_s for s in segments[-1:]]
        for number, (segment, seconds) in enumerate(zip(segments, times, strict=True), 1):
            end = max(round((seconds or 0) * 1000), start + 1)
            yield f"\n{number}\n{_time(start)} --> {_time(end)}\n{escape(title(segment, number))}\n"
            start = end


def _time(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
