"""Prepare one linking corpus."""

from pathlib import Path

from topicloom.corpora.linking.prepare import prepare
from topicloom.workflow.jobs import job

with job(snakemake):
    root = Path(snakemake.input[0]) if snakemake.input else None
    prepare(snakemake.params.format, root, snakemake.params.hide, Path(snakemake.output[0]))
