"""Train the mention ranker on OntoGUM, with the trees that the compact parser gives it."""

from pathlib import Path

from topicloom.corpora.treebanks import read_gum
from topicloom.outputs import staged
from topicloom.summarization.coreference.ranker import Ranker
from topicloom.summarization.coreference.settings import RankerSettings
from topicloom.summarization.parsing.evaluation import parse_gold_tokens
from topicloom.summarization.parsing.parser import Parser
from topicloom.summarization.parsing.settings import ParsingSettings
from topicloom.workflow.jobs import job

with job(snakemake), staged(Path(snakemake.output[0])) as draft:
    documents = read_gum(Path(snakemake.input.gum), "train", snakemake.params.genres, ontogum=True)
    parses = parse_gold_tokens(Parser(ParsingSettings(models=snakemake.input.parser)), documents)
    settings = RankerSettings(**snakemake.params.settings)
    Ranker.train(documents, parses, settings, snakemake.params.seed).save(draft)
