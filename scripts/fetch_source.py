"""Download one source, or copy it from the mirror."""

from pathlib import Path

from topicloom.config import load_config
from topicloom.corpora.fetch import fetch
from topicloom.workflow.jobs import job

with job(snakemake):
    mirror = load_config(snakemake.config).mirror
    fetch(
        snakemake.wildcards.source,
        Path(snakemake.output[0]),
        Path(mirror).expanduser() if mirror else None,
    )
