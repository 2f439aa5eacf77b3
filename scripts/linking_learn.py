"""Train our linker."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.ours import train_ours

    files, target = snakemake.input, Path(snakemake.output[0])
    keywords, matcher = [*map(Path, files.keywords)], next(map(Path, files.matchers), None)
    train_ours(snakemake.params.run, Path(files.corpus), keywords, matcher, target)
