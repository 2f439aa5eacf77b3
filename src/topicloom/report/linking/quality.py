"""Tables of how often each model is right: the paper's Tables 1 to 4, and our own."""

from collections.abc import Iterator
from dataclasses import replace

from topicloom.linking.scores import ModelScores
from topicloom.report.captions import sentences
from topicloom.report.linking.results import LABELS, Measure, Results
from topicloom.report.tables import Cell, Heading, Table, with_best

_ABLATIONS = ("match", "topic")
_MAX_TYPES = 16  # as many as the paper shows
_WITHOUT_NIL = (
    "Percent, on the test set's given mentions, with NIL mentions left out: a model that answers "
    "NIL loses recall but no precision. Ambiguous is the accuracy on mentions with two or more "
    "candidates"
)
_MEASURES: dict[str, Measure] = {
    "P": lambda scores: scores.test.without_nil.precision,
    "R": lambda scores: scores.test.without_nil.recall,
    "F1": lambda scores: scores.test.without_nil.f1,
    "Ambiguous": lambda scores: scores.test.ambiguous.recall,
}


def _with_best(rows: list[list[Cell]]) -> list[tuple[Cell, ...]]:
    return list(zip(*map(with_best, zip(*rows, strict=True)), strict=True))


def overview(results: Results) -> Table:
    """One measure for each corpus: the one that it is there to test."""
    columns: list[tuple[str, str, Measure]] = []
    for corpus in results.corpora:
        scores = results.first(corpus)
        if scores.parts:
            columns.append((corpus, "Accuracy", _MEASURES["R"]))
        elif scores.test.nil.gold:
            columns.append((corpus, "F1 with NIL", lambda own: own.test.with_nil.f1))
        else:
            columns.append((corpus, "Ambiguous", _MEASURES["Ambiguous"]))
    labels, missing = results.plan.corpora, results.plan.missing
    rows = [
        [
            Cell(LABELS[model]),
            *(results.cell(corpus, model, measure) for corpus, _, measure in columns),
            *(Cell(note=f"Not public: set linking.corpora.{name}.path") for name in missing),
        ]
        for model in results.models(results.corpora)
        if model not in _ABLATIONS
    ]
    headings = [Heading(name, labels[corpus]) for corpus, name, _ in columns]
    return Table(
        "overview",
        "Entity linking at a glance",
        sentences(
            "Percent, on each test set's given mentions. Ambiguous is the accuracy on mentions "
            "with two or more candidates; Accuracy is over all mentions that are not NIL; F1 with "
            "NIL counts NIL as an answer, and so equals the accuracy on all mentions",
            "The numbered tables and figures below remake those of Ma and Zhang 2023",
            results.about(results.corpora),
        ),
        [Heading("Model"), *headings, *(Heading("F1", labels[name]) for name in missing)],
        _with_best(rows),
    ).explained()


def corpora(results: Results) -> Table:
    def row(corpus: str) -> list[Cell | str]:
        test = results.first(corpus).test
        recall = test.candidate_recall
        return [
            results.plan.corpora[corpus],
            *(Cell(float(own.gold), 0) for own in (test.with_nil, test.ambiguous, test.nil)),
            Cell(100 * test.nil_without_candidates / test.nil.gold) if test.nil.gold else Cell(),
            Cell(None if recall is None else 100 * recall),
        ]

    names = ("Mentions", "Ambiguous", "NIL", "NIL with no candidate, %", "Candidate recall, %")
    return Table(
        "corpora",
        "The test sets and their candidates",
        sentences(
            "Candidates come from names and aliases, or with the corpus. Candidate recall is the "
            "share of mentions, NIL left out, whose entity is among them",
            results.about(results.corpora),
        ),
        [Heading("Corpus"), *map(Heading, names)],
        [row(corpus) for corpus in results.corpora],
    )


def _measured(results: Results, corpus: str, model: str) -> list[Cell]:
    cells = [results.cell(corpus, model, measure) for measure in _MEASURES.values()]
    runs = results.runs[corpus].get(model, [])
    if len(runs) == 1 and (interval := runs[0].test.ambiguous_interval):
        cells[-1] = replace(cells[-1], interval=(100 * interval[0], 100 * interval[1]))
    return cells


def models(results: Results) -> Iterator[Table]:
    for corpus in results.corpora:
        shown = [model for model in results.models([corpus]) if model not in _ABLATIONS]
        yield Table(
            f"table1_{corpus}",
            f"Table 1: the models on {results.plan.corpora[corpus]}",
            sentences(_WITHOUT_NIL, results.about([corpus])),
            [Heading("Model"), *map(Heading, _MEASURES)],
            _with_best(
                [[Cell(LABELS[model]), *_measured(results, corpus, model)] for model in shown]
            ),
        ).explained("texts")


def ablation(results: Results) -> Iterator[Table]:
    shown = [corpus for corpus in results.corpora if set(_ABLATIONS) <= results.runs[corpus].keys()]
    if not shown:
        return
    rows = [
        [
            Cell(LABELS[model]),
            *(results.cell(c, model, m) for c in shown for m in _MEASURES.values()),
        ]
        for model in ("random", *_ABLATIONS, "topic_graph")
    ]
    yield Table(
        "table2_ablation",
        "Table 2: the match score and the topic graph apart",
        sentences(
            "Match sets every relatedness to 1. Topic sets every match score to 1 and keeps all "
            "candidates, so it never answers NIL. A text with one mention has no edges",
            _WITHOUT_NIL,
            results.about(shown),
        ),
        [
            Heading("Model"),
            *(Heading(n, results.plan.corpora[c]) for c in shown for n in _MEASURES),
        ],
        _with_best(rows),
    ).explained()


def nil(results: Results) -> Iterator[Table]:
    shown = results.with_nil()
    tests = {corpus: results.first(corpus).test for corpus in shown}
    measures: dict[str, Measure] = {
        "Without NIL": _MEASURES["F1"],
        "With NIL": lambda scores: scores.test.with_nil.f1,
        "NIL alone": lambda scores: scores.test.nil.f1,
        "Typed NIL": lambda scores: scores.test.typed_nil.f1 if scores.test.typed_nil else None,
    }
    columns = [
        (c, name) for c in shown for name in measures if name != "Typed NIL" or tests[c].typed_nil
    ]
    rows = [
        [Cell(LABELS[model]), *(results.cell(c, model, measures[name]) for c, name in columns)]
        for model in results.models(shown)
        if model not in _ABLATIONS
    ]
    typed = (
        "Typed NIL is CCKS2020's measure: a NIL is right only with its type. Our trained linker "
        "predicts one; the other trained models say the commonest"
    )
    if shown:
        yield Table(
            "table3_nil",
            "Table 3: with and without NIL mentions",
            sentences(
                "F1 in percent on the test set's given mentions. With NIL, it counts as an answer. "
                "NIL alone is the F1 of finding the NIL mentions",
                typed if any(tests[corpus].typed_nil for corpus in shown) else "",
                results.about(shown),
            ),
            [Heading("Model"), *(Heading(name, results.plan.corpora[c]) for c, name in columns)],
            _with_best(rows),
        ).explained()


def types(results: Results) -> Iterator[Table]:
    def f1(kind: str) -> Measure:
        return lambda scores: scores.test.by_type[kind].f1

    for corpus in results.corpora:
        counts = results.first(corpus).test.by_type
        if not counts or "match" not in results.runs[corpus]:
            continue
        shown = [
            m
            for m in ("random", "most_frequent", "topic_graph", "ours")
            if m in results.runs[corpus]
        ]
        yield Table(
            f"table4_{corpus}",
            f"Table 4: entity types of {results.plan.corpora[corpus]}",
            sentences(
                "F1 in percent on the test set's given mentions, with NIL left out, for the "
                f"knowledge base's {min(len(counts), _MAX_TYPES)} most mentioned types",
                results.about([corpus]),
            ),
            [Heading("Type"), Heading("Mentions"), *(Heading(LABELS[model]) for model in shown)],
            [
                [
                    kind,
                    Cell(float(counts[kind].gold), 0),
                    *(results.cell(corpus, m, f1(kind)) for m in shown),
                ]
                for kind in sorted(counts, key=lambda kind: -counts[kind].gold)[:_MAX_TYPES]
            ],
        ).explained()


def parts(results: Results) -> Iterator[Table]:
    def accuracy(part: str | None) -> Measure:
        def measure(scores: ModelScores) -> float:
            return (scores.parts[part] if part else scores.test.without_nil).recall

        return measure

    for corpus in results.corpora:
        if names := [*results.first(corpus).parts]:
            rows = [
                [
                    Cell(LABELS[model]),
                    *(results.cell(corpus, model, accuracy(n)) for n in (*names, None)),
                ]
                for model in results.models([corpus])
            ]
            yield Table(
                f"parts_{corpus}",
                f"{results.plan.corpora[corpus]}, set by set",
                sentences(
                    "Accuracy in percent on given mentions, with NIL left out. A mention whose "
                    "entity is not among its candidates counts as wrong",
                    results.about([corpus]),
                ),
                [Heading("Model"), *map(Heading, names), Heading("Pooled")],
                _with_best(rows),
            ).explained()
