"""Keep one model-written dialogue with its structure, for the report to draw."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.scoring import describe_example

    run, stages = snakemake.params.run, snakemake.params.stages
    describe_example(run, Path(snakemake.input.corpus), stages, Path(snakemake.output[0]))
