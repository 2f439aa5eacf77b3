"""Score the paper's method, its ablations and its baselines."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.scoring import score_paper

    matchers = {folder.stem: folder for folder in map(Path, snakemake.input.matchers)}
    score_paper(
        snakemake.params.run, Path(snakemake.input.corpus), matchers, Path(snakemake.output[0])
    )
