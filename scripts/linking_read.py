"""Read one shard of a knowledge base."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.corpora.shards import Shard
    from topicloom.linking.benchmark.preparing import read_shard

    root, shard = Path(snakemake.input[0]), Shard(*snakemake.params.shard)
    read_shard(root, snakemake.params.hide, shard, Path(snakemake.output[0]))
