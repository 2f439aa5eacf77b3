"""Download one pretrained model."""

import os
from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    del os.environ["HF_HUB_OFFLINE"]  # read when the client is imported
    from topicloom.encoders.downloads import download_model

    download_model(snakemake.wildcards.name.replace("--", "/"), Path(snakemake.output[0]).parent)
