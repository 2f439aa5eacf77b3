"""Score one run on all its test sets."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.scoring import score_run

with job(snakemake):
    model = next(map(Path, snakemake.input.model), None)
    score_run(snakemake.params.run, snakemake.params.tests, model, Path(snakemake.output[0]))
