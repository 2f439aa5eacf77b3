"""The ROUGE tables: in domain, out of domain, and the ablations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from topicloom.report.captions import counted, listed, sentences
from topicloom.report.findings import Verdict, judge
from topicloom.report.summarization.results import Results, Trial, further_training
from topicloom.report.summarization.systems import ABLATIONS, MEASURES, NOTES, label
from topicloom.report.tables import Cell, Heading, Table

_NOTEBOOK = "Chen and Yang 2021's evaluation notebook, by another scorer: the package rouge 1.0.0."
_AUTHORS_ROUGE1 = {  # on all of SAMSum's test set
    "published_bart": Cell(44.68, 2, note=_NOTEBOOK),
    "s_bart": Cell(46.47, 2, note=_NOTEBOOK),
    "plm_annotator": Cell(53.70, 2, note="Its repository, by another scorer: py-rouge."),
}
_RIVALS = {"bart": "BART", "random": "random graphs", "both": "both graphs"}


def tables(results: Results, train: str, test: str) -> Iterator[Table]:
    """A table for the whole test set and one for the sample, where each adds to the other."""
    trials = results.trials(train, test)
    name = f"rouge_{test}" if train == test else f"rouge_{test}_from_{train}"
    shown: list[str] = []
    for trial in trials:
        systems = [system for system in trial.systems if train != test or system not in ABLATIONS]
        if systems == shown or (systems == ["lead3"] and trial is not trials[-1]):
            continue
        shown = systems
        domain = "In domain" if train == test else f"Out of domain, from {trial.trained_on}"
        title = f"{domain}: ROUGE on {trial.dialogues}"
        table = _table(name + "_sample" * (not trial.whole), title, trial, systems, ["random"])
        yield replace(table, caption=sentences(_lengths(results, train, test), table.caption))
    ablated = ABLATIONS.keys() & {system for trial in trials for system in trial.systems}
    if train == test and ablated:
        every = [
            s for s in trials[-1].systems if s in ("lead3", "bart", "both", "random", *ablated)
        ]
        if widest := results.widest(train, test, every):
            title = f"Ablations: ROUGE on {widest.dialogues}"
            yield _table(f"ablations_{test}", title, widest, every, ["random", "both"])


def _table(
    name: str, title: str, trial: Trial, systems: Sequence[str], rivals: Sequence[str]
) -> Table:
    columns = {Heading("System"): [_name(trial, system) for system in systems]}
    for measure, short in MEASURES.items():
        columns[Heading(short, "ROUGE")] = [trial.score(system, measure) for system in systems]
    for rival, measure in [("bart", m) for m in MEASURES] + [(r, "rouge1") for r in rivals]:
        # The control says something only about systems with graphs.
        gains = [
            trial.gain(system, rival, measure)
            if rival == "bart" or (system != "bart" and trial.systems[system][0].budget)
            else Cell()
            for system in systems
        ]
        columns[Heading(MEASURES[measure], f"Gain over {_RIVALS[rival]}")] = [
            replace(gain, best=judge(gain) != Verdict.UNDECIDED) for gain in gains
        ]
    if trial.whole:
        theirs = [_AUTHORS_ROUGE1.get(system, Cell()) for system in systems]
        columns[Heading("R-1", "Published", published=True)] = theirs
    graphs = [s for s in systems if s != "bart" and trial.systems[s][0].budget]
    caption = sentences(
        *(_supported(trial, graphs, rival) for rival in ("bart", "random")),
        further_training(run for system in graphs for run in trial.systems[system]),
        "Random graphs are the control: the system with both graphs, but with random edges"
        if "random" in systems
        else "",
        trial.describe(systems),
    )
    table = Table(name, title, caption, [*columns], list(zip(*columns.values(), strict=True)))
    return table.trimmed().explained("dialogues", "a gain or loss whose interval excludes zero")


def _lengths(results: Results, train: str, test: str) -> str:
    """Out of domain, a model writes summaries as long as those that it learnt from."""
    words = [
        facts.splits["test"].summary_words
        for corpus in dict.fromkeys([test, train])
        if (facts := results.facts.get(corpus)) and "test" in facts.splits
    ]
    if len(words) < 2:
        return ""
    here, there = words
    return f"References average {here:.0f} words here, and {there:.0f} in {results.label(train)}"


def _name(trial: Trial, system: str) -> Cell:
    inside = set(trial.positions)
    failed = sum(at in inside for run in trial.systems[system] for at in run.failed)
    failures = (
        f"{counted(failed, 'dialogue')} got no summary, for a score of zero" if failed else ""
    )
    return Cell(label(system), note=sentences(NOTES.get(system, ""), failures))


def _supported(trial: Trial, systems: Sequence[str], rival: str) -> str:
    """What the ROUGE-1 intervals allow to be said of the graph systems against a rival."""
    verdicts = {s: judge(trial.gain(s, rival)) for s in systems if s != rival}
    if rival not in trial.systems or not verdicts:
        return ""
    found = [
        f"{outcome} for {listed(f'“{label(s)}”' for s in verdicts if verdicts[s] == verdict)}"
        for verdict, outcome in ((Verdict.HELD, "a gain"), (Verdict.FAILED, "a loss"))
        if verdict in verdicts.values()
    ]
    if Verdict.UNDECIDED in verdicts.values():
        found.append(f"no clear difference for {'the other' if found else 'the'} graph systems")
    return f"Against {_RIVALS[rival]}, the R-1 intervals show {'; '.join(found)}"
