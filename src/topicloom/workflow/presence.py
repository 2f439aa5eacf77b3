"""Telling a killed run from one that is still going. Snakemake's lock outlives `kill -9`."""

import atexit
import os
import platform
import shutil
from pathlib import Path

import psutil

_PRESENT, _LOCKS = Path(".snakemake/present"), Path(".snakemake/locks")


def announce(jobs_elsewhere: bool = False) -> None:
    """Leave a note in the working folder for as long as this process lives."""
    note = (_PRESENT / f"{platform.node()}.{os.getpid()}").absolute()
    note.parent.mkdir(parents=True, exist_ok=True)
    note.write_text("cluster" * jobs_elsewhere)
    atexit.register(note.unlink, missing_ok=True)


def clear_up_after_killed_run() -> None:
    """Lift its lock, once neither it nor any of its jobs is left and no other run has begun.
    Jobs on a cluster may still be going, so there only the user can."""
    notes = list(_PRESENT.glob("*"))
    if notes and all(map(_is_dead, notes)):
        if not any(note.read_text() for note in notes if note.exists()):
            shutil.rmtree(_LOCKS, ignore_errors=True)
        for note in notes:
            note.unlink(missing_ok=True)


def _is_dead(note: Path) -> bool:
    host, _, pid = note.name.rpartition(".")
    try:
        return host == platform.node() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
