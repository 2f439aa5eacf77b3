"""The jobs that write the track's score files."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from topicloom.corpora.dialogues.outputs import published_outputs
from topicloom.corpora.dialogues.store import load_split
from topicloom.documents import Dialogue, Split
from topicloom.provenance import provenance, write_scores
from topicloom.summarization.experiments.selection import chosen, sample
from topicloom.summarization.experiments.stages import Files, Key, read_stage
from topicloom.summarization.experiments.summaries import Summaries
from topicloom.summarization.scores import CorpusFacts, Example, SplitFacts, SummaryScores
from topicloom.summarization.structures import action_nodes
from topicloom.summarization.untuned import lead3


def score_system(run: Mapping[str, Any], corpus: Path, made: Path | None, target: Path) -> None:
    """`made` holds a model's summaries of each corpus. Without it, lead-3 is scored."""
    if made:
        summaries = Summaries.model_validate_json((made / f"{run['corpus']}.json").read_bytes())
    else:
        tests = chosen(corpus, "test", None)
        summaries = Summaries(texts={at: lead3(each.turns) for at, each in tests.items()})
    _score(run, corpus, summaries, target)


def score_published(
    run: Mapping[str, Any], corpus: Path, outputs: Path, targets: Mapping[str, Path]
) -> None:
    for system, texts in published_outputs(outputs).items():
        summaries = Summaries(texts=dict(enumerate(texts)))
        _score({**run, "system": system}, corpus, summaries, targets[system])


def _score(run: Mapping[str, Any], corpus: Path, summaries: Summaries, target: Path) -> None:
    from topicloom.summarization.metrics import rouge

    dialogues, texts = load_split(corpus, "test"), summaries.texts
    scores = SummaryScores(
        provenance=provenance(run["preset"], run["seed"], summaries.hardware),
        corpus=run["corpus"],
        system=run["system"],
        positions=list(texts),
        rouge=rouge(
            [text or "" for text in texts.values()], [dialogues[n].summaries for n in texts]
        ),
        failed=[position for position, text in texts.items() if text is None],
        **summaries.model_dump(exclude={"texts", "hardware"}),
    )
    write_scores(scores, target)


def describe_corpus(run: Mapping[str, Any], corpus: Path, stages: Files, target: Path) -> None:
    found = {stage: read_stage(stage, files) for stage, files in stages.items()}
    splits = {split: load_split(corpus, split) for split in run["splits"]}
    tests = splits.get("test", [])
    facts = CorpusFacts(
        provenance=provenance(run["preset"], run["seed"]),
        corpus=run["corpus"],
        splits={split: _facts(split, own, found) for split, own in splits.items() if own},
        participants=[len(each.speakers) for each in tests],
        turns=[len(each.turns) for each in tests],
        sample=sample(len(tests), run["sample"]),
    )
    write_scores(facts, target)


def _facts(
    split: Split, dialogues: list[Dialogue], found: Mapping[str, Mapping[Key, Any]]
) -> SplitFacts:
    keys = [key for key in found["triples"] if key[0] == split]
    own = {stage: [results[key] or [] for key in keys] for stage, results in found.items()}
    return SplitFacts(
        dialogues=len(dialogues),
        participants=fmean(len(each.speakers) for each in dialogues),
        turns=fmean(len(each.turns) for each in dialogues),
        words=fmean(sum(len(turn.text.split()) for turn in each.turns) for each in dialogues),
        summary_words=fmean(len(text.split()) for each in dialogues for text in each.summaries),
        analysed=len(keys),
        failed=sum(any(results[key] is None for results in found.values()) for key in keys),
        chains=fmean(map(len, own["chains"])),
        triples=fmean(map(len, own["triples"])),
        action_nodes=fmean(len(action_nodes(triples)) for triples in own["triples"]),
        links=fmean(map(len, own["links"])),
        segments=fmean(map(len, own["topics"])),
        no_triple=100 * fmean(not triples for triples in own["triples"]),
    )


def describe_example(run: Mapping[str, Any], corpus: Path, stages: Files, target: Path) -> None:
    """The first test dialogue of the model-written sample."""
    found = {stage: read_stage(stage, files)["test", 0] or [] for stage, files in stages.items()}
    example = Example(
        provenance=provenance(run["preset"], run["seed"]),
        turns=[(turn.speaker, turn.text) for turn in load_split(corpus, "test")[0].turns],
        chains=found["chains"],
        triples=found["triples"],
        links=[(link.head, link.dependent, link.relation) for link in found["links"]],
    )
    write_scores(example, target)
