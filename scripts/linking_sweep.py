"""Try one shard of the paper's settings on the dev set."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.sweeps import sweep

    files, target = snakemake.input, Path(snakemake.output[0])
    keywords, matches = [*map(Path, files.keywords)], [*map(Path, files.matches)]
    sweep(snakemake.params.run, Path(files.corpus), keywords, matches, target)
