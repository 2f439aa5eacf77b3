"""Train one matcher, and score every candidate with it."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.matching import train_matcher

    corpus, checkpoint = Path(snakemake.input.corpus), Path(snakemake.params.checkpoint)
    train_matcher(snakemake.params.run, corpus, checkpoint, Path(snakemake.output[0]))
