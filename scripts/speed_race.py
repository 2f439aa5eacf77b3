"""Train one model under the plain loop and under ours, against the clock."""

from pathlib import Path

from topicloom.workflow.jobs import job
from topicloom.workflow.speed import matcher, race, segmenter, summariser

with job(snakemake):
    params, files, corpus = snakemake.params, snakemake.input, Path(snakemake.input.corpus)

    def enter(plain):
        if snakemake.rule == "race_segmenter":
            return segmenter(params.run, corpus, Path(files.overlap), params.features, plain)
        if snakemake.rule == "race_matcher":
            return matcher(params.run, corpus, [*map(Path, files.tokens)])
        return summariser(params.run, corpus, params.stages)

    race(enter, params.names, Path(snakemake.output[0]))
