"""Time and memory of `topicloom segment`, each time in a new process."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tabulate import tabulate

from topicloom.documents import Segmented
from topicloom.errors import UserError
from topicloom.segmentation.benchmark.settings import MEGABYTES

_PAGE_BYTES = 3000
_COMMAND = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "segment"]
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


def time_commands(documents: Sequence[Segmented]) -> str:
    sizes = {"one page": _PAGE_BYTES} | {f"{size} MB": size * 10**6 for size in MEGABYTES}
    rows = [["--help", *_measured("--help", 5)]]
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "text.txt"
        for name, size in sizes.items():
            _fill(file, documents, size)
            rows.append([name, *_measured(str(file), 5 if size == _PAGE_BYTES else 3)])
    headers = ["`topicloom segment`", "Seconds", "CPU seconds", "Peak memory, MB"]
    return tabulate(rows, headers, "github", disable_numparse=True)


def _fill(file: Path, documents: Sequence[Segmented], size: int) -> None:
    """The corpus's sections as paragraphs, over and over."""
    paragraphs = [" ".join(each.units[a:b]) for each in documents for a, b in each.spans]
    with file.open("wb") as stream:
        for paragraph in cycle(paragraphs):
            if stream.tell() >= size:
                return
            stream.write(f"{paragraph}\n\n".encode())


def _measured(argument: str, runs: int) -> list[str]:
    """The median times, and the highest memory, which is never below this process's own."""
    seconds, busy, peaks = [], [], []
    for _ in range(runs):
        started = time.perf_counter()
        with subprocess.Popen([*_COMMAND, argument], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise UserError(f"topicloom segment {argument} failed")
        seconds.append(time.perf_counter() - started)
        busy.append(usage.ru_utime + usage.ru_stime)
        peaks.append(usage.ru_maxrss * _RSS_BYTES / 10**6)
    return [f"{median(seconds):.2f}", f"{median(busy):.2f}", f"{max(peaks):.0f}"]
