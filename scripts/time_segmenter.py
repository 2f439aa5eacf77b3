"""Time one model from text to boundaries."""

from pathlib import Path

from topicloom.corpora.store import Corpus
from topicloom.workflow.jobs import job
from topicloom.workflow.predicting import open_model, time_run

with job(snakemake):
    params, files = snakemake.params, snakemake.input
    model = open_model(params.run, next(map(Path, files.model), None))
    documents = Corpus(files.corpus).split("test")[: params.documents]
    time_run(model, documents, params.names, Path(snakemake.output[0]))
