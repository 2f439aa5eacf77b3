"""What tables and figures call measures, columns and data."""

from collections.abc import Sequence

from topicloom.report.captions import counted, describe_runs, listed, sentences
from topicloom.report.segmentation.results import Results, documents
from topicloom.segmentation.measures import LOWER_IS_BETTER
from topicloom.segmentation.scores import Column, Convention, Measure

MEASURES: dict[Measure, str] = {
    "pk": "Pk",
    "windowdiff": "WindowDiff",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "word_pk": "Word Pk",
    "unit_f1": "Unit F1",
    "topic_f1": "Topic F1",
    "topic_map": "Topic MAP",
}
DEFINITIONS: dict[Measure, str] = {
    **dict.fromkeys(("precision", "recall", "f1"), "A boundary is right only at the exact place"),
    "word_pk": "Word Pk slides its window over words",
    "unit_f1": "Unit F1 also counts the start of each document as a boundary",
    **dict.fromkeys(
        ("topic_f1", "topic_map"),
        "A gold segment takes the topics of the predicted segment that overlaps it most",
    ),
}
SETTINGS = {"left": "Word pieces read before the gap", "right": "Word pieces read after the gap"}
CONVENTIONS: dict[Convention, str] = {
    "koshorek": "Koshorek's (a window per document, errors pooled over documents)",
    "sector": "SECTOR's (one window for the corpus, mean over documents)",
    "nltk": "NLTK's (its default window per document, mean over documents)",
}


def axis_label(measure: Measure) -> str:
    return (
        f"{MEASURES[measure]} (%, {'lower' if measure in LOWER_IS_BETTER else 'higher'} is better)"
    )


def column_label(results: Results, column: Column, among: Sequence[Column]) -> str:
    """The test corpus, and the training corpus where the caption alone wouldn't tell."""
    test = results.corpus_label(column.test)
    if column.train in (column.test, "none") or len({other.train for other in among}) == 1:
        return test
    return f"{test} (from {results.corpus_label(column.train)})"


def describe_corpus(results: Results, name: str, test_size: int | None = None) -> str:
    corpus = results.plan.corpora.get(name)
    facts = [f"a stand-in for {corpus.stands_in_for}"] if corpus and corpus.stands_in_for else []
    if test_size is not None:
        sample = "a sample of " if corpus and corpus.sampled else ""
        facts.append(sample + counted(test_size, "document"))
    return results.corpus_label(name) + (f" ({'; '.join(facts)})" if facts else "")


def describe_scores(
    results: Results, models: Sequence[str], columns: Sequence[Column], measures: Sequence[Measure]
) -> str:
    """The data, measures and runs behind the scores of these rows and columns."""
    runs = results.behind(models, columns)
    tests = [
        describe_corpus(results, column.test, documents(run.tests[column.test]))
        for column in columns
        for run in results.behind(models, [column])
    ]
    trains = [describe_corpus(results, run.train) for run in runs if run.train != "none"]
    in_domain = all(column.train == column.test for column in columns)
    lower = [MEASURES[measure] for measure in measures if measure in LOWER_IS_BETTER]
    higher = [MEASURES[measure] for measure in measures if measure not in LOWER_IS_BETTER]
    directions = [
        f"{w} is better for {listed(n)}" for w, n in [("lower", lower), ("higher", higher)] if n
    ]
    conventions = listed(CONVENTIONS[run.convention] for run in runs) if lower else ""
    return sentences(
        f"Tested on {listed(tests)}" if tests else "",
        "Models that learn were trained on "
        + ("the same corpus's training split" if in_domain else listed(trains))
        if trains
        else "",
        "; ".join(["In percent", *directions]) if measures else "",
        f"Pk convention: {conventions}" if conventions else "",
        *(DEFINITIONS.get(measure, "") for measure in measures),
        describe_runs(run.provenance for run in runs),
    )
