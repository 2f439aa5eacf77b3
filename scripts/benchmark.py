"""Run the shipped segmenters beside their peers, and time the command."""

import os
from pathlib import Path

from topicloom.segmentation.benchmark.page import write_page
from topicloom.workflow.jobs import job

with job(snakemake):
    os.environ["TOKENIZERS_PARALLELISM"] = str(snakemake.threads > 1)  # the peers gain by it
    files = snakemake.input
    write_page(
        Path(files.corpus), Path(files.vectors), snakemake.threads, Path(snakemake.output[0])
    )
