"""Read one corpus into memory-mapped splits."""

from pathlib import Path

from topicloom.corpora.prepare import prepare
from topicloom.corpora.settings import CorpusSettings
from topicloom.workflow.jobs import job

with job(snakemake):
    root = next(map(Path, snakemake.input.root), None)
    prepare(
        CorpusSettings(**snakemake.params.settings),
        root,
        Path(snakemake.output[0]),
        snakemake.threads,
        [*map(Path, snakemake.input.shards)],
    )
