"""Time one model from text to boundaries."""

from pathlib import Path

from topicloom.corpora.store import Corpus
from topicloom.workflow.jobs import job
from topicloom.workflow.predicting import open_baseline, open_network, time_run

with job(snakemake):
    params, files = snakemake.params, snakemake.input
    model = (
        open_network(params.run, Path(files.model[0])) if files.model else open_baseline(params.run)
    )
    documents = Corpus(files.corpus).split("test")[: params.documents]
    time_run(model, documents, params.names, Path(snakemake.output[0]))
