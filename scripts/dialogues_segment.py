"""Find the topic segments in one shard of dialogues."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.stages import Shard
    from topicloom.summarization.settings import TopicSettings
    from topicloom.summarization.transcripts import topic_starts

    shard = Shard(Path(snakemake.input.corpus), *snakemake.params.shard)
    settings = TopicSettings(**snakemake.params.settings)
    shard.apply("topics", lambda turns: topic_starts(turns, settings), Path(snakemake.output[0]))
