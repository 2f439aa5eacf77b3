"""Train one summariser."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.training import train_system

    files, params = snakemake.input, snakemake.params
    train_system(
        params.run,
        Path(files.corpus),
        params.stages,
        next(map(Path, files.discourse), None),
        tuple(map(Path, files.frozen)) or None,
        Path(params.checkpoint),
        Path(snakemake.output[0]),
    )
