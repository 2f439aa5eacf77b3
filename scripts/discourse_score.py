"""Score the discourse parser on its corpus's test split."""

from pathlib import Path

from topicloom.corpora.dialogues.store import load_split
from topicloom.documents import SPLITS
from topicloom.provenance import provenance, write_scores
from topicloom.summarization.discourse.parser import DiscourseParser
from topicloom.summarization.discourse.scoring import stage_scores
from topicloom.workflow.jobs import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    train, dev, test = (load_split(Path(files.corpus), split) for split in SPLITS)
    found = DiscourseParser.load(Path(files.parser)).parse([each.turns for each in test])
    origin = provenance(params.preset, params.seed)
    scores = stage_scores(found, test, train + dev, params.label, origin)
    write_scores(scores, Path(snakemake.output[0]))
