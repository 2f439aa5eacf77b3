"""What every rule's script needs: a log, its GPU, and errors that read well."""

import gc
import logging
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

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
    log.info("done in %.1f s of CPU time%s", time.process_time(), _peak_memory())
    gc.freeze()  # or Python spends half a second on its way out


def _peak_memory() -> str:
    """Where Linux tells it. Snakemake's benchmarks look only twice a minute."""
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return f", with at most {int(peak[1]) * 1024 // 10**6} MB" if peak else ""


def _made_by_a_rule(path: Path, snakemake: Any) -> bool:
    results = Path(*Path(snakemake.log[0]).parts[:2])
    return path.is_relative_to(results) and path in map(Path, snakemake.input)


def _set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.name}.damaged")
    if path.exists():  # another job may have found it first
        shutil.rmtree(aside, ignore_errors=True)
        path.replace(aside)
    return aside
