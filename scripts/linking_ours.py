"""Score our linker's answers."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.answers import score_ours

    files, target = snakemake.input, Path(snakemake.output[0])
    score_ours(snakemake.params.run, Path(files.corpus), [*map(Path, files.answers)], target)
