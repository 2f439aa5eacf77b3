"""Segment test sets, or one shard of a large one, with one model."""

from pathlib import Path

from topicloom.corpora.shards import Shard
from topicloom.workflow.jobs import job
from topicloom.workflow.predicting import open_model, predict_tests

with job(snakemake):
    params = snakemake.params
    model = open_model(params.run, next(map(Path, snakemake.input.model), None))
    predict_tests(model, params.tests, Shard(*params.shard), Path(snakemake.output[0]))
