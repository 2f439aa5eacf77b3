"""Score the paper's method, its ablations and its baselines."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.scoring import score_paper

    files, target = snakemake.input, Path(snakemake.output[0])
    keywords, topics = [*map(Path, files.keywords)], next(map(Path, files.topics), None)
    matches = {name: [*map(Path, own)] for name, own in snakemake.params.matches.items()}
    score_paper(snakemake.params.run, Path(files.corpus), keywords, topics, matches, target)
