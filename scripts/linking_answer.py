"""Link one shard of the test set with our linker."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.ours import link_texts

    files, target = snakemake.input, Path(snakemake.output[0])
    link_texts(snakemake.params.run, Path(files.corpus), Path(files.trained), target)
