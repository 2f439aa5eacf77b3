"""What the jobs share: a clock, and the head of a score file."""

import time
from collections.abc import Callable
from typing import Any

from topicloom.provenance import provenance


def timed[Result](work: Callable[[], Result], gpu: bool = False) -> tuple[Result, float]:
    """In CPU seconds, which jobs running alongside change little; on a GPU, by the wall clock."""
    clock = time.perf_counter if gpu else time.process_time
    started = clock()
    return work(), round(clock() - started, 3)


def header(run: dict[str, Any], hardware: str = "") -> dict[str, Any]:
    """The fields that every score file of a corpus has."""
    names = {key: run[key] for key in ("corpus", "label", "stands_in_for")}
    return {"provenance": provenance(run["preset"], run["seed"], hardware)} | names
