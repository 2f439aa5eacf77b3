"""Replace the package's parser and mention ranker with newly trained ones."""

import shutil
from pathlib import Path

from topicloom.outputs import staged
from topicloom.summarization.parsing.folders import SHIPPED
from topicloom.workflow.jobs import job

with job(snakemake):
    for folder in map(Path, snakemake.input):
        with staged(SHIPPED / folder.name) as draft:
            shutil.copytree(folder, draft, ignore=shutil.ignore_patterns(".*"))
