"""Gather the training benchmark into one table."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.speed import write_table

with job(snakemake):
    write_table(snakemake.params.rows, Path(snakemake.output[0]))
    print(Path(snakemake.output[0]).read_text("utf-8"))
