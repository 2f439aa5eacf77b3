"""Train one segmentation model."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.training import train_run

with job(snakemake):
    run, files = snakemake.params.run, snakemake.input
    features = dict(zip(run["encoders"], map(Path, files.features), strict=True))
    train_run(
        run,
        Path(files.corpus),
        Path(files.overlap),
        features,
        Path(snakemake.params.checkpoint),
        Path(snakemake.output[0]),
    )
