"""Train word vectors on a corpus, or convert published ones."""

from pathlib import Path

from topicloom.workflow.encoding import convert_vectors, learn_vectors
from topicloom.workflow.jobs import job

with job(snakemake):
    settings = snakemake.params.settings
    make = convert_vectors if settings["source"] else learn_vectors
    make(settings, *map(Path, snakemake.input), Path(snakemake.output[0]))
