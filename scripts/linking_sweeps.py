"""Join the shards of a corpus's sweeps."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.sweeps import join_sweeps

    join_sweeps(snakemake.params.run, [*map(Path, snakemake.input)], Path(snakemake.output[0]))
