"""Distil the static vectors that chonkie runs on."""

from pathlib import Path

from topicloom.segmentation.benchmark.tools import distil
from topicloom.workflow.jobs import job

with job(snakemake):
    distil(Path(snakemake.output[0]))
