"""Where a score came from."""

import subprocess
from pathlib import Path

from pydantic import BaseModel

from topicloom import __version__

SCORE_FORMAT = 1


class Provenance(BaseModel):
    preset: str
    seed: int
    commit: str
    hardware: str


def commit() -> str:
    """The checkout's commit, or the version of an installed package."""
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists():
        return __version__
    command = ["git", "-C", str(checkout), "describe", "--always", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or __version__


def processor() -> str:
    import cpuinfo

    return str(cpuinfo.get_cpu_info().get("brand_raw", "unknown CPU"))
