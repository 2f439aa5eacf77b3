"""Measure one group of features, and their peers."""

from pathlib import Path

from topicloom.benchmark.bench import measure_group
from topicloom.workflow.jobs import job

with job(snakemake):
    given = {name: Path(path) for name, path in snakemake.input.items() if name != "downloads"}
    measure_group(snakemake.params.function, given, snakemake.threads, Path(snakemake.output[0]))
