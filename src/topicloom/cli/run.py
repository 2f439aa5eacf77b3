"""`topicloom run`: the workflow, in the current folder."""

import os
import sys
import sysconfig
from pathlib import Path

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow here, on all cores. ARGUMENTS go to Snakemake.

    For example: topicloom run segmentation --config preset=cpu
    """
    import topicloom.workflow  # noqa: F401 - it slows the garbage collector, so it comes first
    from topicloom.config import WORKFLOW

    # isort: split
    from snakemake.cli import main

    # Jobs must find this environment's Python, activated or not.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.getenv("PATH", "")])
    # The default scheduler solves a linear programme after every job, which takes longer than most.
    defaults = ["--cores", "all", "--scheduler", "greedy", "--rerun-incomplete"]
    sys.argv = ["snakemake", *defaults, "--snakefile", str(WORKFLOW / "Snakefile")]
    for argument in arguments:
        shipped = argument.startswith("envs/profiles/") and not Path(argument).exists()
        sys.argv.append(str(WORKFLOW / argument) if shipped else argument)
    main()
