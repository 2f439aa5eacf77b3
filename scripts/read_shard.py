"""Parse one shard of a corpus's own files."""

from pathlib import Path

from topicloom.corpora.prepare import read_shard
from topicloom.corpora.settings import CorpusSettings
from topicloom.corpora.shards import Shard
from topicloom.workflow.jobs import job

with job(snakemake):
    settings, shard = CorpusSettings(**snakemake.params.settings), Shard(*snakemake.params.shard)
    root, target = Path(snakemake.input[0]), Path(snakemake.output[0])
    read_shard(settings, root, shard, target, snakemake.threads)
