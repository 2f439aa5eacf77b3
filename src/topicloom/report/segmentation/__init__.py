"""The segmentation track's tables and figures, in the order of its plan."""

from pathlib import Path

from topicloom.report.figures import Figure
from topicloom.report.sections import Section
from topicloom.report.segmentation import claims, comparisons, facts, plots
from topicloom.report.segmentation.results import Results
from topicloom.report.tables import Table
from topicloom.segmentation.scores import PlannedTable

HEADLINE = "transfer"  # else the first table that has scores
HEADLINE_COLUMNS = 4


def section(folder: Path) -> Section:
    results = Results(folder)
    plan = results.plan
    tables = {n: comparisons.planned_tables(results, n, table) for n, table in plan.tables.items()}
    items: list[Table | Figure] = []
    headline = None
    scored = [name for name, table in plan.tables.items() if results.scored_columns(table)]
    if scored:
        name = HEADLINE if HEADLINE in scored else scored[0]
        brief = _in_brief(results, plan.tables[name])
        if len(tables[name]) == 1:
            headline = tables[name].pop()
        else:
            headline = comparisons.comparison(results, "headline", brief)
        items += [
            headline,
            *plots.scores(results, "headline", brief),
            *plots.one_document(results, brief),
            *plots.quality_against_speed(results),
        ]
    for name, planned in plan.tables.items():
        items += tables[name]
        if planned.sweep:
            items += plots.sweep(results, name, planned)
    items += [
        facts.time_per_document(results),
        facts.training_budgets(results),
        *(plots.dev_curves(results, brief) if scored else []),
        facts.corpus_statistics(results),
        facts.corpus_credits(results),
        comparisons.all_scores(results),
    ]
    filled = [item for item in items if not isinstance(item, Table) or item.rows]
    findings = claims.findings(results)
    return Section("Topic segmentation", plan.preset, plan.description, findings, filled, headline)


def _in_brief(results: Results, planned: PlannedTable) -> PlannedTable:
    """A table's first corpora, by Pk and F1 if it has them: either alone can mislead."""
    measures = [measure for measure in planned.measures if measure in ("pk", "f1")]
    brief = {
        "title": f"{planned.title}, in brief",
        "columns": results.scored_columns(planned)[:HEADLINE_COLUMNS],
        "measures": measures or planned.measures[:2],
    }
    return planned.model_copy(update=brief)
