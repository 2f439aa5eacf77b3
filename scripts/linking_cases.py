"""Pick the sample's texts that Figures 3 and 7 show."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.cases import find_cases

    corpus, matcher = Path(snakemake.input.corpus), Path(snakemake.input.matcher)
    find_cases(snakemake.params.run, corpus, matcher, Path(snakemake.output[0]))
