"""List the training documents that overlap a test set."""

from pathlib import Path

from topicloom.workflow.encoding import join_overlap, write_overlap
from topicloom.workflow.jobs import job

with job(snakemake):
    files, target = snakemake.input, Path(snakemake.output[0])
    if files.get("shards"):
        join_overlap([*map(Path, files.shards)], target)
    else:
        write_overlap(Path(files.corpus), [*map(Path, files.tests)], target)
