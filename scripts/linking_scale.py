"""Time a first answer from a large knowledge base."""

from pathlib import Path

from topicloom.linking.benchmark.scale import time_start
from topicloom.workflow.jobs import job

with job(snakemake):
    time_start(snakemake.params.run, Path(snakemake.output[0]))
