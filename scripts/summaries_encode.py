"""Cache the fine-tuned encoder's states, for the graph systems that keep it frozen."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.training import encode_dialogues

    files, params = snakemake.input, snakemake.params
    target = Path(snakemake.output[0])
    encode_dialogues(params.run, Path(files.base), Path(files.corpus), params.triples, target)
