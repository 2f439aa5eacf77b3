"""Prepare one linking corpus."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.preparing import prepare

    files, target = snakemake.input, Path(snakemake.output[0])
    root, shards = Path(files.root[0]) if files.root else None, [*map(Path, files.shards)]
    prepare(snakemake.params.format, root, snakemake.params.hide, target, shards)
