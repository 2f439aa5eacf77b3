"""Score the parser on GUM's test documents."""

from pathlib import Path

from topicloom.corpora.treebanks import described, read_gum
from topicloom.provenance import provenance, write_scores
from topicloom.summarization.parsing.evaluation import parsing_rows
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.parsing.settings import SHIPPED_GENRES, ParsingSettings
from topicloom.summarization.scores import StageScores
from topicloom.workflow.jobs import job

with job(snakemake):
    settings = ParsingSettings(**snakemake.params.settings)
    documents = read_gum(Path(snakemake.input.gum), "test")
    name, origin = {
        "compact": (
            "compact models",
            " Trained on the English Web Treebank's dev and test files and on the training"
            f" documents of GUM's genres {', '.join(SHIPPED_GENRES)}.",
        ),
        "official": ("Stanza's official models", ""),
    }.get(settings.models, ("own models", ""))
    scores = StageScores(
        provenance=provenance(snakemake.params.preset, 0),
        stage="parsing",
        data=f"GUM test: {described(documents)}",
        method="F1 by Universal Dependencies' scorer: punctuation counts, and subtypes of relations"
        f" don't. Tags are predicted. Raw text comes in paragraphs.{origin}",
        rows=parsing_rows(Parser(settings), name, documents),
    )
    write_scores(scores, Path(snakemake.output[0]))
