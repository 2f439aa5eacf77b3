"""The summarisation track's tables and figures."""

from pathlib import Path

from topicloom.report.figures import Figure
from topicloom.report.sections import Section
from topicloom.report.summarization import claims, example, facts, rouge, sizes, stages, training
from topicloom.report.summarization.results import Results
from topicloom.report.tables import Table


def section(folder: Path) -> Section:
    results = Results(folder)
    scores = [table for pair in results.pairs for table in rouge.tables(results, *pair)]
    items: list[Table | Figure] = [
        *scores,
        *(item for corpus in results.plan.trained_on for item in sizes.items(results, corpus)),
        *map(stages.table, results.stages),
        *facts.tables(results),
        *(example.figures(results.example) if results.example else []),
        *training.items(results),
    ]
    plan, findings = results.plan, claims.findings(results)
    headline = scores[0] if scores else None
    return Section(
        "Dialogue summarisation", plan.preset, plan.description, findings, items, headline
    )
