"""Text for people, and JSON Lines for programs."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from topicloom.documents import Segment
from topicloom.segmentation.writers.results import Result, timespan
from topicloom.terminal import json_line, printable

_FIELDS = [field.name for field in fields(Segment)]


def write_text(results: Iterable[Result]) -> Iterator[str]:
    for analysis, segments in results:
        count = "1 segment" if len(segments) == 1 else f"{len(segments)} segments"
        yield printable(f"== {analysis.document.id}: {count}\n\n")
        for number, segment in enumerate(segments, 1):
            facts = [timespan(segment), ", ".join(segment.keywords), f"score {segment.score:.2f}"]
            heading = " | ".join(filter(None, facts))
            yield printable(f"-- {number}. {heading}\n{segment.text.rstrip()}\n\n")


def write_jsonl(results: Iterable[Result]) -> Iterator[str]:
    for analysis, segments in results:
        records = [
            {name: value for name in _FIELDS if (value := getattr(segment, name)) is not None}
            for segment in segments
        ]
        yield json_line({"id": analysis.document.id, "segments": records})
