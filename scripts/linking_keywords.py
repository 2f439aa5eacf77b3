"""Find the keywords of one shard of the entities."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.corpora.shards import Shard
    from topicloom.linking.benchmark.encoding import extract_keywords

    corpus, target = Path(snakemake.input.corpus), Path(snakemake.output[0])
    extract_keywords(corpus, Shard(*snakemake.params.shard), target)
