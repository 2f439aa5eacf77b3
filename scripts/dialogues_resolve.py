"""Find the coreference chains in one shard of dialogues."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.coreference.resolver import Resolver
    from topicloom.summarization.coreference.settings import CoreferenceSettings
    from topicloom.summarization.experiments.stages import Shard, one_by_one, read_stage

    shard = Shard(Path(snakemake.input.corpus), *snakemake.params.shard)
    resolver = Resolver(CoreferenceSettings(**snakemake.params.settings))
    sentences = read_stage("sentences", [snakemake.input.sentences])
    shard.apply("chains", one_by_one(resolver.resolve), Path(snakemake.output[0]), sentences)
