"""Train and score our linker."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.ours import score_ours

    matchers = {folder.stem: folder for folder in map(Path, snakemake.input.matchers)}
    score_ours(
        snakemake.params.run, Path(snakemake.input.corpus), matchers, Path(snakemake.output[0])
    )
