"""Vary the paper's settings on the dev set."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.sweeps import sweep

    corpus, matcher = Path(snakemake.input.corpus), Path(snakemake.input.matcher)
    sweep(snakemake.params.run, corpus, matcher, Path(snakemake.output[0]))
