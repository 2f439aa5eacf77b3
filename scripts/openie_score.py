"""Score the triples on BenchIE."""

from pathlib import Path

from topicloom.workflow.jobs import job

with job(snakemake):
    from topicloom.provenance import provenance, write_scores
    from topicloom.summarization.openie.evaluation import stage_scores
    from topicloom.summarization.openie.extractor import Extractor
    from topicloom.summarization.openie.settings import OpenIESettings
    from topicloom.summarization.parsing.parser import Parser
    from topicloom.summarization.parsing.settings import ParsingSettings

    params = snakemake.params
    settings = OpenIESettings(**params.settings)
    scores = stage_scores(
        Path(snakemake.input.benchie),
        Parser(ParsingSettings(**params.parsing)),
        Extractor(settings),
        {"rules": "dependency rules", "corenlp": "your CoreNLP server"}[settings.backend],
        provenance(params.preset, 0),
    )
    write_scores(scores, Path(snakemake.output[0]))
