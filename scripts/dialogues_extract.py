"""Find who did what in one shard of dialogues, with names for pronouns and without."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.summarization.experiments.stages import Shard, one_by_one, read_stage
    from topicloom.summarization.openie.extractor import Extractor
    from topicloom.summarization.openie.settings import OpenIESettings

    files, output = snakemake.input, snakemake.output
    shard = Shard(Path(files.corpus), *snakemake.params.shard)
    extract = one_by_one(Extractor(OpenIESettings(**snakemake.params.settings)).extract)
    sentences = read_stage("sentences", [files.sentences])
    chains = read_stage("chains", [files.chains])
    shard.apply("triples", extract, Path(output.resolved), sentences, chains)
    shard.apply("triples", extract, Path(output.unresolved), sentences, dict.fromkeys(chains))
