"""Score one system's summaries of one corpus."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.scoring import score_system

    files = snakemake.input
    made = next(map(Path, files.made), None)
    score_system(snakemake.params.run, Path(files.corpus), made, Path(snakemake.output[0]))
