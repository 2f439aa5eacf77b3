"""Read one dialogue corpus."""

from pathlib import Path

from topicloom.corpora.dialogues.prepare import prepare
from topicloom.workflow.jobs import job

with job(snakemake):
    root = next(map(Path, snakemake.input), None)
    prepare(snakemake.params.format, root, Path(snakemake.output[0]))
