"""Tokenize one shard of the descriptions, for the matchers."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.corpora.shards import Shard
    from topicloom.linking.benchmark.encoding import tokenize_descriptions

    corpus, target = Path(snakemake.input.corpus), Path(snakemake.output[0])
    tokenize_descriptions(snakemake.params.run, corpus, Shard(*snakemake.params.shard), target)
