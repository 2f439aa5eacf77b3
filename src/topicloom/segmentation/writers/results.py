"""What every writer is given, and the names that they give to segments and times."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from topicloom.documents import Segment
from topicloom.segmentation.segmenter import Analysis


class Result(NamedTuple):
    analysis: Analysis
    segments: list[Segment]


def among_several(results: Iterable[Result]) -> Iterator[tuple[Result, bool]]:
    """Each result, and whether there are others that it must be told from."""
    rest = iter(results)
    first = list(islice(rest, 2))
    return ((result, len(first) > 1) for result in chain(first, rest))


def title(segment: Segment, number: int) -> str:
    """The first keywords. They hold no markup, being made of letters and digits."""
    words = ", ".join(segment.keywords[:3])
    return words[0].upper() + words[1:] if words else f"Part {number}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def timespan(segment: Segment) -> str:
    if segment.start_s is None or segment.end_s is None:
        return ""
    return f"{clock(segment.start_s)}–{clock(segment.end_s)}"
