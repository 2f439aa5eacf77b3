"""The benchmark's results as one Markdown page."""

from pathlib import Path

from topicloom.corpora.store import Corpus
from topicloom.outputs import staged
from topicloom.provenance import commit, processor
from topicloom.segmentation.benchmark.commands import time_commands
from topicloom.segmentation.benchmark.comparing import compare
from topicloom.segmentation.benchmark.tools import tools


def write_page(corpus: Path, static_vectors: Path, cores: int, target: Path) -> None:
    gold = list(Corpus(corpus).split("test"))
    commands = time_commands(gold)  # first: a child's peak memory starts at its parent's
    with staged(target) as draft:
        draft.write_text(
            f"# Benchmark\n\nCommit {commit()}, on {processor()}. Cores: {cores}.\n\n"
            f"{corpus.name}: {len(gold)} documents as raw text, with top-level sections and no "
            "lead. Koshorek's Pk and boundary F1 in percent, with 95% bootstrap intervals.\n\n"
            f"{compare(tools(static_vectors), gold)}\n\n{commands}\n",
            "utf-8",
        )
