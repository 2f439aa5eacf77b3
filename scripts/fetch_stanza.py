"""Download Stanza's official models for one processor, and all that they need."""

import os

from topicloom.workflow.jobs import job

with job(snakemake):
    del os.environ["HF_HUB_OFFLINE"]  # read when the client is imported
    from topicloom.summarization.coreference.official import OfficialLinker
    from topicloom.summarization.parsing.pipelines import official_pipeline

    if snakemake.wildcards.processor == "coref":
        OfficialLinker()
    else:
        official_pipeline(device="cpu")
