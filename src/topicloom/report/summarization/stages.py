"""How well each stage behind the graphs does against gold data."""

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.tables import Cell, Heading, Table
from topicloom.summarization.scores import Stage, StageScores

_TITLES: dict[Stage, str] = {
    "parsing": "Stage 1: dependency parsing",
    "coreference": "Stage 2: coreference",
    "openie": "Stage 3: who-did-what triples",
    "discourse": "Stage 4: discourse links",
}
_KINDS = {"ours": "Ours", "baseline": "Baseline", "rescored": "Released output, rescored"}
# For each stage: the corpus that they were measured on, their source, and the headline figures.
_PUBLISHED: dict[Stage, tuple[str, str, dict[str, float]]] = {
    "coreference": (
        "GUM",
        "OntoGUM's repository. On an older release, by systems built for other genres, so not "
        "like for like.",
        {"Stanford dcoref": 39.7, "SpanBERT": 64.6},
    ),
    "openie": (
        "BenchIE",
        "BenchIE's repository (Gashteovski et al. 2022).",
        {"ClausIE": 33.9, "MinIE": 33.7, "OpenIE6": 25.4, "Stanford": 13.0},
    ),
    "discourse": (
        "STAC",
        "From a third party's summary of that paper.",
        {"Shi and Huang 2019": 73.2},
    ),
}


def table(scores: StageScores) -> Table:
    corpus, source, figures = _PUBLISHED.get(scores.stage, ("", "", {}))
    theirs = {name: Cell(v, note=source) for name, v in figures.items() if corpus in scores.data}
    measures = list(dict.fromkeys(name for row in scores.rows for name in row.measures))
    headline = [name for row in scores.rows[:1] for name in row.measures][-1:]
    measures.sort(key=lambda name: name in headline)
    rows: list[list[Cell | str]] = []
    for row in scores.rows:
        last = [*row.measures][-1:]
        known = next((name for name in theirs if row.kind == "rescored" and name in row.system), "")
        rows.append(
            [
                row.system[:1].upper() + row.system[1:],
                _KINDS[row.kind],
                *(
                    Cell(row.measures.get(name), interval=row.interval if name in last else None)
                    for name in measures
                ),
                theirs.pop(known, Cell()),
            ]
        )
    rows += [[name, "Published", *[Cell()] * len(measures), cell] for name, cell in theirs.items()]
    return (
        Table(
            f"stage_{scores.stage}",
            _TITLES[scores.stage],
            sentences(scores.data, "In percent", scores.method, describe_runs([scores.provenance])),
            [
                *map(Heading, ("System", "Kind", *measures)),
                Heading(" ".join(["Published", *headline]), published=True),
            ],
            rows,
        )
        .trimmed()
        .explained("the test set")
    )
