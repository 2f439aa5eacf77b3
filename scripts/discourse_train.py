"""Train the discourse parser."""

from dataclasses import replace
from pathlib import Path

from topicloom.corpora.dialogues.store import load_split
from topicloom.summarization.discourse.parser import DiscourseParser
from topicloom.summarization.discourse.settings import DiscourseSettings
from topicloom.workflow.jobs import job

with job(snakemake):
    corpus, params = Path(snakemake.input[0]), snakemake.params
    train, dev = load_split(corpus, "train"), load_split(corpus, "dev")
    parser = DiscourseParser.train(train, dev, DiscourseSettings(**params.settings), params.seed)
    replace(parser, trained_on=params.trained_on).save(Path(snakemake.output[0]))
