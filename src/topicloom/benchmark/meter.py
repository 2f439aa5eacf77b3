"""`python -m topicloom.benchmark.meter COMMAND...` runs a command, and prints what it cost.

A process's peak memory starts at its parent's, so whatever is measured gets this small parent.
"""

import json
import os
import resource
import sys
import time
from collections.abc import Iterator

_RSS_BYTES = 1 if sys.platform == "darwin" else 1024
_PASSES, _SECONDS = 7, 0.7


def used(who: int, since: float) -> dict[str, float]:
    """What this process or its children have used, with the wall time since `since`."""
    usage = resource.getrusage(who)
    return {
        "cpu": usage.ru_utime + usage.ru_stime,
        "wall": time.time() - since,
        "megabytes": usage.ru_maxrss * _RSS_BYTES / 1e6,
    }


def passes() -> Iterator[None]:
    """Quick work is repeated, so that its best time can be taken."""
    started = _busy()
    for _ in range(_PASSES):
        yield
        if _busy() - started > _SECONDS:
            return


def _busy() -> float:
    """The CPU time of this process and its children."""
    return sum(os.times()[:4])


if __name__ == "__main__":
    import subprocess

    now = time.time()
    status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
    print(json.dumps(used(resource.RUSAGE_CHILDREN, now)))
    sys.exit(status)
