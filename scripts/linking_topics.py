"""Fit LDA to the entities' keywords."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.relatedness import fit_topics

    files, target = snakemake.input, Path(snakemake.output[0])
    fit_topics(snakemake.params.run, Path(files.corpus), [*map(Path, files.keywords)], target)
