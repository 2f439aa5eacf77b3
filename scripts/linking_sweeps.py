"""Vary the paper's settings on the dev set."""

from pathlib import Path

from topicloom.linking.benchmark.sweeps import sweep
from topicloom.workflow.jobs import job

with job(snakemake):
    corpus, matcher = Path(snakemake.input.corpus), Path(snakemake.input.matcher)
    sweep(snakemake.params.run, corpus, matcher, Path(snakemake.output[0]))
