"""Giving each job on one machine a GPU of its own, which Snakemake counts but doesn't assign."""

import logging
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

log = logging.getLogger(__name__)
_SEATS = Path(".snakemake/gpus")


def visible_gpus() -> list[str]:
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name.strip() for name in chosen.split(",") if name.strip()]
    if shutil.which("nvidia-smi") is None:
        return []
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    done = subprocess.run(command, capture_output=True, text=True)
    return [] if done.returncode else done.stdout.split()


@contextmanager
def own_gpu() -> Iterator[None]:
    """Hide all GPUs but that of the first free seat. More seats than GPUs go round them again.
    A seat is a locked file, so a killed job frees its own."""
    from filelock import FileLock, Timeout

    gpus = visible_gpus()
    with ExitStack() as held:
        if len(gpus) > 1:  # Slurm shows a job no more than its own
            for seat in count():
                with suppress(Timeout):
                    held.enter_context(FileLock(_SEATS / f"{seat}.lock", timeout=0))
                    break
            os.environ["CUDA_VISIBLE_DEVICES"] = gpus[seat % len(gpus)]
        log.info("on GPU %s", os.environ.get("CUDA_VISIBLE_DEVICES", 0))
        yield
