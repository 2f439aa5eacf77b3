"""Cache one encoder's arrays for one shard of a part of a corpus."""

from pathlib import Path

from topicloom.corpora.shards import Shard
from topicloom.workflow.encoding import encode_corpus, encoder_of
from topicloom.workflow.jobs import job

with job(snakemake):
    encoder = encoder_of(*snakemake.params.encoder, snakemake.params.device)
    corpus, shard = Path(snakemake.input.corpus), Shard(*snakemake.params.shard)
    encode_corpus(encoder, corpus, snakemake.wildcards.part, shard, Path(snakemake.output[0]))
