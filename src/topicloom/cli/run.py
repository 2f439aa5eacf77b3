"""`topicloom run`: the workflow, in the current folder."""

import os
import subprocess
import sys
import sysconfig

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow here, on all cores. ARGUMENTS go to Snakemake.

    For example: topicloom run segmentation --config preset=cpu
    """
    from topicloom.config import WORKFLOW

    # Jobs must find this environment's Python, activated or not.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    # The default scheduler solves a linear programme after every job, which takes longer than most.
    command = [sys.executable, "-m", "snakemake", "--cores", "all", "--scheduler", "greedy"]
    command += ["--snakefile", str(WORKFLOW / "Snakefile"), *arguments]
    sys.exit(subprocess.run(command, env=os.environ | {"PATH": path}).returncode)
