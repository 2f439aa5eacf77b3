"""Count what a dialogue corpus and its graphs hold."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.scoring import describe_corpus

    run, stages = snakemake.params.run, snakemake.params.stages
    describe_corpus(run, Path(snakemake.input.corpus), stages, Path(snakemake.output[0]))
