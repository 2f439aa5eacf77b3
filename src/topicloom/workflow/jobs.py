"""What every rule's script needs: a log, its GPU, and errors that read well."""

import gc
import logging
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import psutil

from topicloom.errors import UserError
from topicloom.integrity import DamagedError
from topicloom.workflow.gpus import own_gpu
from topicloom.workflow.presence import announce

log = logging.getLogger("topicloom")


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send messages and warnings to the rule's log. Errors also reach the terminal, and progress
    bars only reach the terminal."""
    os.environ["RAYON_NUM_THREADS"] = str(snakemake.threads)  # tokenizers; Snakemake sets the rest
    handler = logging.FileHandler(Path(snakemake.log[0]), mode="w", encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(message)s", force=True)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # a full disk takes the log with it
    log.setLevel(logging.INFO)
    log.info("%s %s", snakemake.rule, dict(snakemake.wildcards.items()))
    try:
        if "SLURM_JOB_ID" not in os.environ:
            announce()
        with own_gpu() if snakemake.resources.get("gpu") else nullcontext():
            yield
    except (UserError, OSError) as error:
        log.exception("failed")
        if isinstance(error, DamagedError) and _made_by_a_rule(error.path, snakemake):
            aside = _set_aside(error.path)
            sys.exit(f"\nError: {error.problem}. It is now {aside.name}: run again to remake it.\n")
        sys.exit(f"\nError: {error}\n")
    except BaseException:
        log.exception("failed")
        raise
    log.info("done in %.1f s of CPU time, with at most %d MB", time.process_time(), _peak_mb())
    gc.freeze()  # or Python spends half a second on its way out


def _peak_mb() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def _made_by_a_rule(path: Path, snakemake: Any) -> bool:
    results = Path(*Path(snakemake.log[0]).parts[:2])
    return path.is_relative_to(results) and path in map(Path, snakemake.input)


def _set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.name}.damaged")
    if path.exists():  # another job may have found it first
        shutil.rmtree(aside, ignore_errors=True)
        path.replace(aside)
    return aside
