"""Tables of what each model costs: training, linking, and starting on a large knowledge base."""

from collections.abc import Iterator

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.linking.results import LABELS, Measure, Results, about
from topicloom.report.tables import Cell, Heading, Table

_MATCHERS = ("text_rnn", "text_rcnn", "deep_match", "topic_graph")


def budgets(results: Results) -> Iterator[Table]:
    rows: list[list[Cell | str]] = []
    for corpus in results.corpora:
        for model in _MATCHERS if "match" in results.runs[corpus] else ():
            if (runs := results.runs[corpus].get(model)) and (budget := runs[0].budget):
                layers = f", first {budget.layers}" if budget.layers else ""
                numbers = (budget.max_tokens, budget.steps, budget.batch_tokens, budget.pairs)
                rows.append(
                    [
                        f"{LABELS[model]}, {results.plan.corpora[corpus]}",
                        budget.encoder.rpartition("/")[2] + layers or "none",
                        *(Cell(float(number), 0) for number in numbers),
                        Cell(budget.epochs, 2),
                    ]
                )
    names = ("Pretrained layers", "Tokens a pair", "Steps", "Tokens a step", "Pairs", "Epochs")
    if rows:
        yield Table(
            "budgets",
            "How long each matcher was trained",
            sentences(
                "Tokens and epochs are upper bounds. The paper trains all 12 layers of BERT for "
                "four epochs on pairs of up to 512 tokens",
                results.about(results.corpora),
            ),
            [Heading("Matcher"), *map(Heading, names)],
            rows,
        )


def speed(results: Results) -> Iterator[Table]:
    shown = [
        c for c in results.corpora if {"match", "topic_graph", "ours"} <= results.runs[c].keys()
    ]
    lines: list[tuple[str, str, Measure]] = [
        (f"{LABELS['topic_graph']}, all layers", "topic_graph", lambda own: own.full_depth_seconds),
        *(
            (LABELS[model], model, lambda own: own.seconds)
            for model in ("topic_graph", "ours_unlabelled", "ours")
        ),
        ("Ours, entities prepared", "ours", lambda own: own.warm_seconds),
        (LABELS["ours_cross"], "ours_cross", lambda own: own.seconds),
    ]
    rows = []
    for label, model, measure in lines:
        row = [Cell(label)]
        for corpus in shown:
            paper = results.cell(corpus, "topic_graph", lambda own: own.seconds, 1).value
            seconds = results.cell(corpus, model, measure, 1)
            if isinstance(seconds.value, float) and isinstance(paper, float):
                reviewed = results.cell(corpus, model, lambda own: own.doubted, digits=0)
                row += [seconds, Cell(paper / max(seconds.value, 1e-3)), reviewed]
            else:
                row += [Cell()] * 3
        if any(cell.value is not None for cell in row[1:]):
            rows.append(row)
    names = ("Seconds", "Speed", "Reviewed, %")
    if shown:
        yield Table(
            "speed",
            "Time to link the test set",
            sentences(
                "CPU seconds, or wall-clock seconds on a GPU, once the models are loaded. Speed is "
                "relative to the paper's method as scored here, whose pairs are batched and sorted "
                "by length; its time with all layers is projected from a sample. Ours works out "
                "each entity's profile and encoding when it first meets it, which is included "
                "unless they are prepared. Reviewed is the share of mentions that reach a network",
                results.about(shown),
            ),
            [
                Heading("Model"),
                *(Heading(n, results.plan.corpora[c]) for c in shown for n in names),
            ],
            rows,
        )


def search(results: Results) -> Iterator[Table]:
    rows: list[list[Cell | str]] = [
        [
            sweeps.label,
            Cell(float(found.graphs), 0),
            Cell(float(found.mentions), 0),
            Cell(100 * found.same_link / found.mentions),
            Cell(100 * found.largest_shortfall, 2),
            Cell(found.seconds_for_200, 3),
        ]
        for sweeps in results.sweeps
        if (found := sweeps.agreement)
    ]
    names = ("Graphs", "Mentions", "Same link, %", "Largest shortfall, %", "Seconds for 200")
    if rows:
        yield Table(
            "search",
            "The approximate graph search against Algorithm 1",
            sentences(
                "Graphs just past the exact search's limit, made of ambiguous mentions of "
                "consecutive dev texts. The shortfall is of any candidate's maxWeight. The last "
                "column is the CPU time for one graph of 200 ambiguous mentions",
                about(results.sweeps),
            ),
            [Heading("Corpus"), *map(Heading, names)],
            rows,
        )


def start(results: Results) -> Iterator[Table]:
    if scale := results.scale:
        yield Table(
            "start",
            f"A first answer from {scale.entities:,} entities",
            sentences(
                f"A generated knowledge base of {scale.megabytes:,.0f} MB in CCKS2020's form. CPU "
                "seconds of a new process on one thread, from its start to its first linked text, "
                "loading the encoder included",
                describe_runs([scale.provenance]),
            ),
            [Heading("Index"), Heading("Seconds"), Heading("Peak memory, MB")],
            [
                [label, Cell(own.seconds), Cell(own.peak_megabytes, 0)]
                for label, own in (("Built first", scale.first), ("Cached", scale.cached))
            ],
        )
