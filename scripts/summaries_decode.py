"""Summarise the test sets with one model."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.decoding import summarise_tests

    run = snakemake.params.run
    folder = None if run["default"] else Path(snakemake.input.model)
    summarise_tests(run, folder, snakemake.params.tests, Path(snakemake.output[0]))
