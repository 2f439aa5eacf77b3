"""Replace the package's segmenters with newly trained ones."""

from pathlib import Path

from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.own.weights import copy_model
from topicloom.workflow.jobs import job

with job(snakemake):
    for folder in map(Path, snakemake.input):
        copy_model(folder, SHIPPED[folder.name])
