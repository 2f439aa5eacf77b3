"""Distil the static vectors that chonkie runs on."""

from pathlib import Path

from topicloom.benchmark.bench import release
from topicloom.benchmark.peers import distil
from topicloom.workflow.jobs import job

with job(snakemake):
    release("model2vec")  # says how to install it
    distil(snakemake.params.encoder, Path(snakemake.output[0]))
