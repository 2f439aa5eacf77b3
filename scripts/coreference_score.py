"""Score the resolver on OntoGUM's test documents."""

from pathlib import Path

from topicloom.corpora.treebanks import described, read_gum
from topicloom.provenance import provenance, write_scores
from topicloom.summarization.coreference.evaluation import coreference_rows
from topicloom.summarization.coreference.resolver import Resolver
from topicloom.summarization.coreference.settings import CoreferenceSettings
from topicloom.summarization.parsing.evaluation import parse_gold_tokens
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.parsing.settings import SHIPPED_GENRES, ParsingSettings
from topicloom.summarization.scores import StageScores
from topicloom.workflow.jobs import job

with job(snakemake):
    settings = CoreferenceSettings(**snakemake.params.settings)
    documents = read_gum(Path(snakemake.input.gum), "test", ontogum=True)
    parses = parse_gold_tokens(Parser(ParsingSettings(**snakemake.params.parsing)), documents)
    name = "the mention ranker" if settings.method == "ranker" else "Stanza's coreference"
    origin = f" Trained on the training documents of the genres {', '.join(SHIPPED_GENRES)}."
    scores = StageScores(
        provenance=provenance(snakemake.params.preset, 0),
        stage="coreference",
        data=f"OntoGUM test: {described(documents)}",
        method="CoNLL-2012 F1: exact boundaries, no singletons. Tokens, sentences and speakers are"
        " given; tags, trees and mentions are predicted."
        + (origin if settings == CoreferenceSettings() else ""),
        rows=coreference_rows(Resolver(settings), name, list(zip(documents, parses, strict=True))),
    )
    write_scores(scores, Path(snakemake.output[0]))
