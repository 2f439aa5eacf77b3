"""List the linking track's corpora and score files, for the report."""

from pathlib import Path

from topicloom.linking.benchmark.runs import write
from topicloom.linking.scores import Plan
from topicloom.workflow.jobs import job

with job(snakemake):
    write(Plan(**snakemake.params.plan), Path(snakemake.output[0]))
