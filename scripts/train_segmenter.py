"""Train one segmentation model."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.training import train_run

with job(snakemake):
    params, files = snakemake.params, snakemake.input
    train_run(
        params.run,
        Path(files.corpus),
        Path(files.overlap),
        params.features,
        Path(params.checkpoint),
        Path(snakemake.output[0]),
    )
