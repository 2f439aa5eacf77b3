"""Score the candidates of one shard of the texts with a matcher."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.linking.benchmark.matching import match_candidates

    files, target = snakemake.input, Path(snakemake.output[0])
    tokens, matcher = [*map(Path, files.tokens)], Path(files.matcher)
    match_candidates(snakemake.params.run, Path(files.corpus), tokens, matcher, target)
