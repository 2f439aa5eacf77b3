"""Write the benchmark's results as a page."""

from pathlib import Path

from topicloom.benchmark.page import write_page
from topicloom.workflow.jobs import job

with job(snakemake):
    write_page([*map(Path, snakemake.input)], Path(snakemake.output[0]))
