"""Action graphs, summaries and ROUGE, on SAMSum's dev dialogues."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from topicloom.benchmark.bench import FILE, Bench, Inputs, release
from topicloom.benchmark.calls import (
    evaluate_summarizer,
    find_actions,
    read_summaries,
    score_summaries,
    summarize,
    train_summarizer,
)
from topicloom.benchmark.peers import plain_generate
from topicloom.corpora.dialogues.store import load_split
from topicloom.documents import Dialogue
from topicloom.summarization.metrics import rouge
from topicloom.summarization.settings import BART, FLAN
from topicloom.summarization.transcripts import line
from topicloom.summarization.untuned import untuned_settings

_COMPARED = 200
_ROUGE_TOLERANCE = 0.5
_FEW = 20  # dialogues, where each takes a network a second or so


def _inputs(bench: Bench, dialogues: Sequence[Dialogue]) -> Inputs:
    records = [
        {"id": each.id, "dialogue": "\n".join(map(line, each.turns)), "summary": each.summaries[0]}
        for each in dialogues
    ]
    return bench.inputs("dialogues.jsonl", "dialogues", records)


def actions(bench: Bench, corpus: Path) -> None:
    inputs = _inputs(bench, load_split(corpus, "dev")[:_COMPARED])
    bench.call("action graph", find_actions, inputs)
    bench.command("graph", inputs, "graph", FILE)


def generation(bench: Bench, corpus: Path) -> None:
    dialogues = load_split(corpus, "dev")[:_COMPARED]
    inputs, settings = _inputs(bench, dialogues), untuned_settings(FLAN)
    ours = bench.call("summarize", summarize, inputs, answers=True, model=FLAN)
    peer = bench.call(
        f"transformers {release('transformers')} `generate`",
        plain_generate,
        inputs.large,
        answers=True,
        model=FLAN,
        prompt=settings.prompt,
        decoding=settings.decoding.model_dump(),
    )
    references = [each.summaries for each in dialogues]
    own, other = (fmean(rouge(each.answers[-1], references).rouge1) for each in (ours, peer))
    answers = f"ROUGE-1 {own:.1f} against {other:.1f}"
    bench.compare(ours, peer, 2, answers, abs(own - other) <= _ROUGE_TOLERANCE)


def summarizer_commands(bench: Bench, corpus: Path) -> None:
    dev = load_split(corpus, "dev")
    few, whole = _inputs(bench, dev[:_FEW]), _inputs(bench, dev)
    bench.command("summarize", few, "summarize", FILE)
    bench.call("read summaries", read_summaries, whole)
    bench.call("ROUGE", score_summaries, whole)
    # With a network, evaluating costs what summarising does, and this besides.
    bench.call("evaluate summarizer `lead3`", evaluate_summarizer, whole)
    arguments = "evaluate", "summarizer", FILE, "--model", "lead3"
    bench.command("evaluate summarizer `lead3`", whole, *arguments)


def summarizer_training(bench: Bench, corpus: Path) -> None:
    feature = "train summarizer, bart-base, one epoch"
    inputs = _inputs(bench, load_split(corpus, "dev")[:_FEW]).without_start
    bench.call(feature, train_summarizer, inputs, model=BART, epochs=1)
    arguments = "train", "summarizer", FILE, "--model", BART, "--epochs", "1", "--out", "model"
    bench.command(f"{feature}, saved", inputs, *arguments)
