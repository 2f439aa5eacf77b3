"""Where a score came from."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

from pydantic import BaseModel

from topicloom import __version__
from topicloom.outputs import staged

SCORE_FORMAT = 1


class Provenance(BaseModel):
    preset: str
    seed: int
    commit: str
    hardware: str


def provenance(preset: str, seed: int, hardware: str = "") -> Provenance:
    """Of a score made now. The hardware is this processor, unless another is named."""
    return Provenance(preset=preset, seed=seed, commit=commit(), hardware=hardware or processor())


def write_scores(scores: BaseModel, target: Path) -> None:
    with staged(target) as draft:
        draft.write_text(scores.model_dump_json() + "\n", "utf-8")


def commit() -> str:
    """The checkout's commit, or the version of an installed package."""
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists() or not shutil.which("git"):  # a compute node may lack it
        return __version__
    command = ["git", "-C", str(checkout), "describe", "--always", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or __version__


def processor() -> str:
    # py-cpuinfo would take a second in every job.
    table = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", table.read_text()) if table.exists() else None
    return named[1] if named else f"{platform.system()} {platform.machine()} CPU"
