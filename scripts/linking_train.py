"""Train one matcher."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.matching import train_matcher

    files, target = snakemake.input, Path(snakemake.output[0])
    tokens, checkpoint = [*map(Path, files.tokens)], Path(snakemake.params.checkpoint)
    train_matcher(snakemake.params.run, Path(files.corpus), tokens, checkpoint, target)
