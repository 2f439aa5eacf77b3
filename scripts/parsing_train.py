"""Train the compact tokenizer, tagger and parser."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from topicloom.corpora.treebanks import read_gum, read_treebank
from topicloom.outputs import staged
from topicloom.summarization.parsing.settings import CompactSettings
from topicloom.summarization.parsing.training import train_compact
from topicloom.workflow.jobs import job

with job(snakemake), staged(Path(snakemake.output[0])) as draft:
    settings = CompactSettings(**snakemake.params.settings)
    documents = read_gum(Path(snakemake.input.gum), "train", settings.genres)
    documents += read_treebank(Path(snakemake.input.ewt))
    bert = Path(hf_hub_download(settings.vectors_from, "vocab.txt")).parent
    train_compact(documents, bert, settings, snakemake.params.seed, draft)
