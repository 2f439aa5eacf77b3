"""Train one of the shipped segmenters."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.shipping import train_shipped

with job(snakemake):
    files = zip(snakemake.input.corpora, snakemake.input.overlaps, strict=True)
    corpora = {Path(corpus).name: (Path(corpus), Path(overlap)) for corpus, overlap in files}
    fast = next(map(Path, snakemake.input.fast), None)
    train_shipped(snakemake.params.run, corpora, fast, Path(snakemake.output[0]))
