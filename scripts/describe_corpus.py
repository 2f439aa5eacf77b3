"""Count one corpus's documents, units and segments."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.scoring import describe_corpus

with job(snakemake):
    files = snakemake.input
    describe_corpus(
        snakemake.wildcards.corpus,
        Path(files.corpus),
        next(map(Path, files.overlap), None),
        Path(snakemake.output[0]),
    )
