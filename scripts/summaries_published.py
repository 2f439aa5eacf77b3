"""Rescore the summaries that published systems wrote."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.scoring import score_published

    files, targets = snakemake.input, {name: Path(file) for name, file in snakemake.output.items()}
    score_published(snakemake.params.run, Path(files.corpus), Path(files.outputs), targets)
