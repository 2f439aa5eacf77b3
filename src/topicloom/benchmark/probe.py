"""`python -m topicloom.benchmark.probe REQUEST` times one function of `calls.py` or `peers.py`.

Such a function gets ready for an input file, and returns the work that is to be timed.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from resource import RUSAGE_SELF
from typing import Any

from topicloom.benchmark.meter import passes, used


def probe(request: dict[str, Any]) -> None:
    ready = partial(resolve_name(request["subject"]), **request["options"])
    start = None
    if request["least"]:
        ready(Path(request["least"]))()
        start = used(RUSAGE_SELF, request["since"])
    runs, answers = [], []
    for size, file in request["files"]:
        cpu = wall = float("inf")
        for _ in passes():
            answer = work = None  # or the last pass would add to this one's peak
            work = ready(Path(file))
            cpu_before, wall_before = time.process_time(), time.perf_counter()
            answer = work()
            cpu = min(cpu, time.process_time() - cpu_before)
            wall = min(wall, time.perf_counter() - wall_before)
        runs.append(used(RUSAGE_SELF, 0) | {"size": size, "cpu": cpu, "wall": wall})
        answers.append(answer if request["answers"] else None)

    from pydantic_core import to_json  # only now, as it is no part of the start

    reply = {"start": start, "runs": runs, "answers": answers}
    Path(request["reply"]).write_bytes(to_json(reply, fallback=lambda array: array.tolist()))


if __name__ == "__main__":
    probe(json.loads(sys.argv[1]))
