"""Draw one track's tables and figures from its score files."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.report.sections import draw_track

    draw_track(
        snakemake.params.track,
        scores=Path(snakemake.params.scores),
        tables=Path(snakemake.output.tables),
        figures=Path(snakemake.output.figures),
        part=Path(snakemake.output.part),
    )
