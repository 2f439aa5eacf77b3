"""Parse one shard of dialogues."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.stages import Shard
    from topicloom.summarization.parsing.parser import Parser
    from topicloom.summarization.parsing.settings import ParsingSettings

    shard = Shard(Path(snakemake.input.corpus), *snakemake.params.shard)
    parser = Parser(ParsingSettings(**snakemake.params.settings))
    shard.apply("sentences", parser.parse, Path(snakemake.output[0]))
