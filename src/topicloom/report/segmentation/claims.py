"""Testing the segmentation papers' claims, which claims.yaml lists."""

from importlib.resources import files

import yaml

from topicloom.report.captions import describe_runs, listed, sentences
from topicloom.report.findings import Claim, Evidence, Findings, Verdict, judge
from topicloom.report.segmentation.published import literature
from topicloom.report.segmentation.results import Results, documents
from topicloom.report.segmentation.wording import CONVENTIONS, MEASURES, describe_corpus
from topicloom.report.tables import Cell
from topicloom.segmentation import measures
from topicloom.segmentation.scores import Column, Measure
from topicloom.settings import Settings

_DOUBT = (
    "Neither model beats predicting no boundary, so one can win just by cutting less. Boundary F1 "
    "does not confirm this gain or loss, which leaves the claim undecided."
)


class Comparison(Settings):
    statement: str
    model: str
    rival: str
    tests: list[str]
    measure: Measure = "pk"
    transfer: bool = False


def comparisons() -> list[tuple[str, Comparison]]:
    text = files(__package__).joinpath("claims.yaml").read_text(encoding="utf-8")
    return [
        (paper["source"], Comparison(**own))
        for paper in yaml.safe_load(text)
        for own in paper["claims"]
    ]


def findings(results: Results) -> Findings:
    claims, used = [], []
    for source, claim in comparisons():
        if column := _column(results, claim):
            claims.append(Claim(claim.statement, source, _evidence(results, claim, column)))
            used.append(column)
        else:
            corpus = literature().corpora.get(claim.tests[0]) or results.corpus_label(
                claim.tests[0]
            )
            claims.append(Claim(claim.statement, source, f"Needs both models scored on {corpus}"))
    runs = [run for column in used for run in results.behind(column.runs, [column])]
    method = sentences(
        "In percent; lower is better for Pk and WindowDiff",
        "Intervals are from a paired bootstrap over test documents",
        f"Tested on {listed(describe_corpus(results, column.test) for column in used)}",
        f"Pk convention: {listed(CONVENTIONS[run.convention] for run in runs)}",
        "Where the source says “second-hand” or “by its design”, we have not read its tables",
        describe_runs(run.provenance for run in runs),
    )
    return Findings(results.plan.preset, claims, method if used else "")


def _column(results: Results, claim: Comparison) -> Column | None:
    """The two models' runs, which need not share a table, on the first corpus that has both."""
    planned = [column for table in results.plan.tables.values() for column in table.columns]
    for test in claim.tests:
        for train in dict.fromkeys(c.train for c in planned if (c.train != test) == claim.transfer):
            runs = {
                model: run
                for column in planned
                if (column.train, column.test) == (train, test)
                for model, run in column.runs.items()
                if model in (claim.model, claim.rival)
                and results.score(run, test, claim.measure).value is not None
            }
            column = Column(train=train, test=test, runs=runs)
            alike = {
                (s.convention, documents(s.tests[test])) for s in results.behind(runs, [column])
            }
            if len(runs) == 2 and len(alike) == 1:
                return column
    return None


def _evidence(results: Results, claim: Comparison, column: Column) -> Evidence:
    test, measure = column.test, claim.measure
    runs = [column.runs[claim.model], column.runs[claim.rival]]
    own, other = ([seed.tests[test] for seed in results.seeds(run, test)] for run in runs)

    def gain(name: Measure) -> Cell:
        found = measures.gain(name, own, other, results.seeds(runs[0], test)[0].convention)
        return Cell(found.value, signed=True).within(found)

    score, rival = (results.score(run, test, measure) for run in runs)
    where = f"on {results.corpus_label(test)}"
    found = Evidence(MEASURES[measure], score, rival, where, gain(measure))
    uncut = results.score("no_boundaries.none", test, measure).number
    trivial = measure in measures.LOWER_IS_BETTER and uncut <= min(score.number, rival.number)
    if trivial and judge(found.gain) not in (Verdict.UNDECIDED, judge(gain("f1"))):
        return found.doubted(_DOUBT)
    return found
