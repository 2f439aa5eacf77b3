"""Cache one encoder's arrays for one part of a corpus."""

from pathlib import Path

from topicloom.workflow.encoding import encode_corpus, encoder_of
from topicloom.workflow.jobs import job

with job(snakemake):
    encoder = encoder_of(*snakemake.params.encoder, snakemake.params.device)
    encode_corpus(
        encoder, Path(snakemake.input.corpus), snakemake.wildcards.part, Path(snakemake.output[0])
    )
