"""Copy a run's scores into the reference."""

from pathlib import Path

from topicloom.report.publishing import publish
from topicloom.workflow.jobs import job

with job(snakemake):
    params = snakemake.params
    publish(params.files, Path(params.scores), Path(params.reference))
    print(f"Published to {params.reference}. Redraw it with: figures --config preset=reference")
