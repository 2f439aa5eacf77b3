"""Find the discourse links in one shard of dialogues."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.discourse.parser import DiscourseParser
    from topicloom.summarization.experiments.stages import Shard

    shard = Shard(Path(snakemake.input.corpus), *snakemake.params.shard)
    parser = DiscourseParser.load(Path(snakemake.input.parser))
    shard.apply("links", parser.parse, Path(snakemake.output[0]))
