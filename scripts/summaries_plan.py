"""List the summarisation track's score files."""

from pathlib import Path

from topicloom.provenance import write_scores
from topicloom.summarization.scores import Plan
from topicloom.workflow.jobs import job

with job(snakemake):
    write_scores(Plan(**snakemake.params.plan), Path(snakemake.output[0]))
