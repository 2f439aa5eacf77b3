"""Segment one test set with one model."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.predicting import predict_baseline, predict_network

with job(snakemake):
    run, files, target = snakemake.params.run, snakemake.input, Path(snakemake.output[0])
    if files.model:
        features = dict(zip(run["encoders"], map(Path, files.features), strict=True))
        predict_network(run, Path(files.model[0]), Path(files.corpus), features, target)
    else:
        predict_baseline(run, Path(files.corpus), target)
