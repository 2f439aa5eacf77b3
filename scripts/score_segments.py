"""Score one run on all its test sets."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.scoring import score_run

with job(snakemake):
    files = snakemake.input
    pairs = zip(map(Path, files.corpora), map(Path, files.predictions), strict=True)
    tests = {corpus.name: (corpus, predictions) for corpus, predictions in pairs}
    score_run(
        snakemake.params.run, tests, next(map(Path, files.model), None), Path(snakemake.output[0])
    )
