"""List the linking track's corpora and score files, for the report."""

from pathlib import Path

from topicloom.linking.scores import Plan
from topicloom.provenance import write_scores
from topicloom.workflow.jobs import job

with job(snakemake):
    write_scores(Plan(**snakemake.params.plan), Path(snakemake.output[0]))
