"""The tables about the corpora, the training and the speed behind the scores."""

from statistics import fmean

from topicloom.report.captions import describe_runs, listed, sentences
from topicloom.report.segmentation.published import as_printed, literature
from topicloom.report.segmentation.results import Results
from topicloom.report.segmentation.wording import describe_corpus
from topicloom.report.tables import Cell, Heading, Table

SPLITS = ("train", "dev", "test")


def corpus_statistics(results: Results) -> Table:
    headings = [
        Heading("Corpus"),
        *(Heading(label, "Documents") for label in ("Train", "Dev", "Test", "Left out")),
        Heading("Published", "Documents", published=True),
    ]
    for group in ("Units", "Segment length", "Segments per document"):
        headings += [Heading("Measured", group), Heading("Published", group, published=True)]
    rows = []
    for name in results.plan.corpora:
        ours, theirs = results.statistics.get(name), literature().statistics.corpora.get(name)
        absent = Cell(note=sentences(results.missing(name)))
        rows.append(
            [
                Cell(describe_corpus(results, name), note=theirs.remark if theirs else ""),
                *(Cell(ours.documents.get(split, 0), 0) if ours else absent for split in SPLITS),
                Cell(ours.overlapping, 0) if ours else absent,
                Cell(theirs.documents, 0) if theirs else Cell(),
                Cell(ours.units, 0) if ours else absent,
                Cell(theirs.units, 0) if theirs and theirs.units else Cell(),
                _mean(ours.segment_length) if ours else absent,
                as_printed(theirs.segment_length if theirs else []),
                _mean(ours.segments_per_document) if ours else absent,
                as_printed(theirs.segments if theirs else []),
            ]
        )
    caption = sentences(
        f"The corpora as preset {results.plan.preset} prepares them, which may be samples",
        "A unit is a sentence, a paragraph, a turn or a word, as the corpus has it; segment "
        "length is in units, as mean ± standard deviation",
        "Left out are the training and dev documents that overlap a test set",
        f"Published figures are from {literature().statistics.source}"
        if set(results.plan.corpora) & set(literature().statistics.corpora)
        else "",
    )
    return Table("corpus_statistics", "Corpus statistics", caption, headings, rows).trimmed()


def corpus_credits(results: Results) -> Table:
    rows = [
        [corpus.label, corpus.language, corpus.credit, corpus.licence]
        for corpus in results.plan.corpora.values()
        if corpus.credit or corpus.licence
    ]
    headings = [Heading(label) for label in ("Corpus", "Language", "Credit", "Licence")]
    caption = "Who made each corpus, and on what terms. Score files hold none of its text."
    return Table("corpus_credits", "Corpus credits and licences", caption, headings, rows)


def training_budgets(results: Results) -> Table:
    rows: list[list[Cell | str]] = []
    by_corpus = sorted(filter(None, results.runs.values()), key=lambda seeds: seeds[0].train)
    for seeds in by_corpus:
        if trainings := [run.training for run in seeds if run.training]:
            thresholds = [t.threshold for t in trainings if t.threshold is not None]
            rows.append(
                [
                    results.model_label(seeds[0].model),
                    results.corpus_label(seeds[0].train),
                    Cell(fmean(training.documents for training in trainings), 0),
                    Cell(fmean(training.parameters for training in trainings), 0),
                    Cell(fmean(training.steps for training in trainings), 0),
                    Cell(fmean(thresholds) if thresholds else None, 2),
                ]
            )
    trained = [run for seeds in results.runs.values() for run in seeds if run.training]
    caption = sentences(
        f"Trained on {listed(describe_corpus(results, run.train) for run in trained)}",
        "The threshold on a boundary's score is tuned on dev documents",
        "Figures are means over seeds" if len(results.plan.seeds) > 1 else "",
        describe_runs(run.provenance for run in trained),
    )
    labels = ("Model", "Trained on", "Documents", "Parameters", "Steps", "Threshold")
    return Table("training_budgets", "Training budgets", caption, [*map(Heading, labels)], rows)


def time_per_document(results: Results) -> Table:
    timings = [t for t in results.timings.values() if t.documents > 0 and t.seconds > 0]
    mixed = len({timing.provenance.hardware for timing in timings}) > 1
    theirs = literature().timings
    rows: list[list[Cell | str]] = []
    for timing in timings:
        seconds = theirs.seconds.get(timing.model, {}).get(timing.corpus)
        rows.append(
            [
                results.model_label(timing.model),
                results.corpus_label(timing.corpus),
                Cell(
                    1000 * timing.seconds / timing.documents,
                    digits=2,
                    note=f"On {timing.provenance.hardware}." if mixed else "",
                ),
                Cell(1000 * seconds, 0, note=f"{theirs.source}.") if seconds else Cell(),
                Cell(timing.units / timing.seconds, 0),
            ]
        )
    headings = [
        Heading("Model"),
        Heading("Corpus"),
        Heading("Measured", "Milliseconds per document"),
        Heading("Published", "Milliseconds per document", published=True),
        Heading("Units per second"),
    ]
    caption = sentences(
        f"Timed on {listed(describe_corpus(results, t.corpus, t.documents) for t in timings)}",
        "From units of text to boundaries, encoding included, with the model already loaded",
        describe_runs(timing.provenance for timing in timings),
    )
    return Table("time_per_document", "Time per document", caption, headings, rows).trimmed()


def _mean(mean_and_deviation: tuple[float, float]) -> Cell:
    return Cell(mean_and_deviation[0], spread=mean_and_deviation[1])
