"""Join what the tracks drew into one page."""

from pathlib import Path

from topicloom.report.page import write_findings, write_page
from topicloom.workflow.jobs import job

with job(snakemake):
    parts = [Path(part) for part in snakemake.input.parts]
    write_page(parts, Path(snakemake.output.page), Path(snakemake.output.summary))
    write_findings(parts, Path(snakemake.output.findings))
