"""The tables that compare models' scores."""

from collections.abc import Sequence
from dataclasses import replace

from topicloom.report.captions import sentences
from topicloom.report.segmentation.published import published
from topicloom.report.segmentation.results import Results, documents
from topicloom.report.segmentation.wording import MEASURES, column_label, describe_scores
from topicloom.report.tables import Cell, Heading, Table
from topicloom.segmentation.measures import LOWER_IS_BETTER
from topicloom.segmentation.scores import Column, Measure, PlannedTable

MAX_SCORES_PER_ROW = 12


def planned_tables(results: Results, name: str, planned: PlannedTable) -> list[Table]:
    """One table, or one per measure if that would be too wide."""
    if len(planned.columns) * len(planned.measures) <= MAX_SCORES_PER_ROW:
        return [comparison(results, name, planned)]
    return [
        comparison(
            results,
            f"{name}.{measure}",
            planned.model_copy(
                update={"title": f"{planned.title}: {MEASURES[measure]}", "measures": [measure]}
            ),
        )
        for measure in planned.measures
    ]


def comparison(results: Results, name: str, planned: PlannedTable) -> Table:
    models = planned.models
    headings = [Heading("Model")]
    columns = [[Cell(results.model_label(model)) for model in models]]
    for column in planned.columns:
        group = column_label(results, column, planned.columns)
        for measure in planned.measures:
            headings.append(Heading(MEASURES[measure], group))
            columns.append(_measured(results, models, column, measure))
            figures, counterpart = published(models, column, measure)
            if figures:
                what = MEASURES[measure] if len(planned.measures) > 1 else ""
                label = ["Published", what, counterpart and f"on {counterpart}"]
                headings.append(Heading(" ".join(filter(None, label)), group, published=True))
                columns.append([figures.get(model, Cell()) for model in models])
    cells = [cell for column in columns for cell in column]
    legend = {
        "Ranges are 95% bootstrap intervals over test documents": any(c.interval for c in cells),
        "A mean over seeds has ± their standard deviation": any(
            c.spread is not None for c in cells
        ),
        "Bold marks a column's best score": any(cell.best for cell in cells),
        "Published figures follow each paper's own protocol and model size": any(
            heading.published for heading in headings
        ),
    }
    caption = sentences(
        planned.note, describe_scores(results, models, planned.columns, planned.measures)
    )
    return Table(
        name,
        planned.title,
        caption,
        headings,
        rows=list(zip(*columns, strict=True)),
        legend=sentences(*(text for text, applies in legend.items() if applies)),
    )


def all_scores(results: Results) -> Table:
    """Every score of every table, one to a row."""
    rows: dict[tuple[str, str, Measure], list[Cell | str]] = {}
    for planned in results.plan.tables.values():
        for column in planned.columns:
            for measure in planned.measures:
                for model, run in column.runs.items():
                    score = results.score(run, column.test, measure)
                    if score.value is None:
                        continue
                    seeds = results.seeds(run, column.test)
                    rows[run, column.test, measure] = [
                        *(model, seeds[0].train, column.test, measure, score),
                        Cell(len(seeds)),
                        Cell(documents(seeds[0].tests[column.test])),
                        seeds[0].convention,
                        *(
                            "; ".join(sorted({getattr(s.provenance, fact) for s in seeds}))
                            for fact in ("preset", "hardware", "commit")
                        ),
                    ]
    labels = "model train test measure score seeds documents convention preset hardware commit"
    headings = [Heading(label) for label in labels.split()]
    return Table("all_scores", "All scores", "", headings, list(rows.values()), csv_only=True)


def _measured(
    results: Results, models: Sequence[str], column: Column, measure: Measure
) -> list[Cell]:
    cells = [_cell(results, model, column, measure) for model in models]
    values = [cell.value for cell in cells if isinstance(cell.value, float)]
    if len(set(values)) < 2:
        return cells
    best = Cell(min(values) if measure in LOWER_IS_BETTER else max(values)).text
    return [replace(cell, best=Cell(cell.value).text == best) for cell in cells]


def _cell(results: Results, model: str, column: Column, measure: Measure) -> Cell:
    run = column.runs.get(model)
    if results.seeds(run, column.test):
        return results.score(run, column.test, measure)
    reason = results.missing(column.test) or results.missing(column.train)
    return Cell(note=sentences(reason or ("Not run" if run else "")))
