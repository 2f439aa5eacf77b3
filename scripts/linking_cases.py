"""Pick the sample's texts that Figures 3 and 7 show."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.cases import find_cases

    files, target = snakemake.input, Path(snakemake.output[0])
    keywords, matches = [*map(Path, files.keywords)], [*map(Path, files.matches)]
    find_cases(
        snakemake.params.run, Path(files.corpus), keywords, Path(files.topics[0]), matches, target
    )
