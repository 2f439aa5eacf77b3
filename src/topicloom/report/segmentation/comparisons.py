"""The tables that compare models' scores."""

from collections.abc import Sequence

from topicloom.report.captions import sentences
from topicloom.report.segmentation.published import published
from topicloom.report.segmentation.results import Results, documents
from topicloom.report.segmentation.wording import MEASURES, column_label, describe_scores
from topicloom.report.tables import Cell, Heading, Table, with_best
from topicloom.segmentation.measures import LOWER_IS_BETTER
from topicloom.segmentation.scores import Column, Measure, PlannedTable

MAX_SCORES_PER_ROW = 12
SHIPPED = {"fast", "accurate"}
SHIPPED_NOTE = (
    "The shipped models were trained once, on more: Wikipedia in three languages, web pages and "
    "the training meetings of QMSum."
)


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
    if planned.sweep_values:
        headings.append(Heading("Setting"))
        values = map(planned.sweep_values.get, models)
        columns.append([Cell(None if value is None else f"{value:g}") for value in values])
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
    caption = sentences(
        planned.note,
        SHIPPED_NOTE if SHIPPED & set(models) else "",
        describe_scores(results, models, planned.columns, planned.measures),
    )
    legend = "Published figures follow each paper's own protocol and model size." * any(
        heading.published for heading in headings
    )
    rows = list(zip(*columns, strict=True))
    table = Table(name, planned.title, caption, headings, rows, legend=legend)
    return table.explained("test documents")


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
    return with_best(cells, lowest=measure in LOWER_IS_BETTER)


def _cell(results: Results, model: str, column: Column, measure: Measure) -> Cell:
    run = column.runs.get(model)
    if results.seeds(run, column.test):
        return results.score(run, column.test, measure)
    reason = results.missing(column.test) or results.missing(column.train)
    return Cell(note=sentences(reason or ("Not run" if run else "")))
