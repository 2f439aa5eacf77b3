"""Record which runs go in which tables."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    Path(snakemake.output[0]).write_text(snakemake.params.plan + "\n", "utf-8")
