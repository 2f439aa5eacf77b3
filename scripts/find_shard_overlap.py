"""List one shard's training documents that overlap a test set."""

from pathlib import Path

from topicloom.corpora.shards import Shard
from topicloom.workflow.encoding import write_overlap
from topicloom.workflow.jobs import job

with job(snakemake):
    files, shard = snakemake.input, Shard(*snakemake.params.shard)
    write_overlap(Path(files.corpus), [*map(Path, files.tests)], Path(snakemake.output[0]), shard)
