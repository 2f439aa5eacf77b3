"""List the training documents that overlap a test set."""

from pathlib import Path

from topicloom.workflow.encoding import write_overlap
from topicloom.workflow.jobs import job

with job(snakemake):
    write_overlap(
        Path(snakemake.input.corpus), [*map(Path, snakemake.input.tests)], Path(snakemake.output[0])
    )
