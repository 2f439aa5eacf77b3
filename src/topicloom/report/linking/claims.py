"""Testing the linking paper's claims."""

from collections.abc import Mapping
from math import hypot
from statistics import fmean
from typing import Any

from topicloom.linking.scores import Point
from topicloom.report.captions import sentences
from topicloom.report.findings import Claim, Evidence, Findings, judge
from topicloom.report.linking.results import Measure, Results
from topicloom.report.tables import Cell

_NO_SWEEPS = "Needs a corpus with sweeps"
_LEAST_GAP = 1.0  # points by which a gain without an interval must differ from zero
_LEAST_WORKS = 500  # with fewer, their F1 is too noisy to judge without an interval


def findings(results: Results) -> Findings:
    found = {
        "BERT DeepMatch beats TextRNN": _models(results, "deep_match", "text_rnn"),
        "BERT DeepMatch beats TextRCNN": _models(results, "deep_match", "text_rcnn"),
        "The topic graph method beats BERT DeepMatch": _models(
            results, "topic_graph", "deep_match"
        ),
        "The topic graph improves on the match score": _models(results, "topic_graph", "match"),
        "The match score matters more than the topics": _models(results, "match", "topic"),
        "Counting NIL mentions raises F1": _nil(results),
        "Entities of the type Work are harder than others": _works(results),
        "Perplexity is lowest at 60 topics": _best_setting(results, "topics", 60, "perplexity"),
        "F1 is highest at 70 topics": _best_setting(results, "topics", 70),
        "F1 is highest with 12 keywords": _best_setting(results, "keywords", 12),
        "F1 is highest at α = 0.2": _best_setting(results, "alphas", 0.2),
        "LDA does better on TextRank keywords than on all words": _variant(results, "all_words"),
        "The graph beats topic similarity between text and entity": _variant(
            results, "text_topics"
        ),
    }
    method = sentences(
        "In percent, but for perplexity. Accuracy is on the mentions with two or more candidates, "
        "and F1 leaves out NIL mentions unless the claim is about them",
        "These intervals are not paired, since the score files hold totals: they combine the two "
        "models' own intervals as if independent, and so are likely too wide",
        f"A gain without an interval is undecided within {_LEAST_GAP:g} point of zero",
        results.about(results.corpora),
    )
    claims = [Claim(statement, "Ma and Zhang 2023", own) for statement, own in found.items()]
    return Findings(results.plan.preset, claims, method)


def _models(results: Results, model: str, rival: str) -> Evidence | str:
    for corpus in results.corpora:
        runs = [results.runs[corpus].get(name, []) for name in (model, rival)]
        ends = [[end for run in seeds if (end := run.test.ambiguous_interval)] for seeds in runs]
        if not all(ends):
            continue
        own, other = (fmean(100 * run.test.ambiguous.recall for run in seeds) for seeds in runs)
        (own_low, own_high), (other_low, other_high) = (
            [100 * fmean(end) for end in zip(*seeds, strict=True)] for seeds in ends
        )
        # Newcombe's interval for the difference of two independent proportions
        gain = own - other
        interval = (
            gain - hypot(own - own_low, other_high - other),
            gain + hypot(own_high - own, other - other_low),
        )
        where = f"on {results.plan.corpora[corpus]}"
        return Evidence(
            "Accuracy", Cell(own), Cell(other), where, Cell(gain, interval=interval, signed=True)
        )
    return "Needs both models scored on one corpus"


def _nil(results: Results) -> Evidence | str:
    for corpus in results.with_nil():
        if "topic_graph" in results.runs[corpus]:
            with_nil = _mean(results, corpus, lambda own: own.test.with_nil.f1)
            without = _mean(results, corpus, lambda own: own.test.without_nil.f1)
            return _plain("F1", with_nil, without, f"on {results.plan.corpora[corpus]}")
    return "Needs a corpus with NIL mentions"


def _works(results: Results) -> Evidence | str:
    for corpus in results.corpora:
        counts = results.first(corpus).test.by_type.get("Work")
        if "topic_graph" in results.runs[corpus] and counts and counts.gold >= _LEAST_WORKS:
            works = _mean(results, corpus, lambda own: own.test.by_type["Work"].f1)
            every = _mean(results, corpus, lambda own: own.test.without_nil.f1)
            where = f"for all types, on {results.plan.corpora[corpus]}"
            return _plain("F1", works, every, where, lower=True)
    return f"Needs {_LEAST_WORKS} mentions of that type, as CCKS2020 has"


def _best_setting(
    results: Results, setting: str, claimed: float, measure: str = "f1"
) -> Evidence | str:
    lower = measure == "perplexity"
    for sweeps in results.sweeps:
        points: Mapping[Any, Point] = getattr(sweeps, setting)
        scores = {
            value: score if lower else 100 * score
            for value, point in points.items()
            if (score := getattr(point, measure)) is not None
        }
        if (own := scores.pop(claimed, None)) is not None and scores:
            best = (min if lower else max)(scores, key=scores.__getitem__)
            where = f"at {best:g}, the best other value, on the dev set of {sweeps.label}"
            return _plain(measure.title(), own, scores[best], where, lower)
    return f"{_NO_SWEEPS} over that value"


def _variant(results: Results, rival: str) -> Evidence | str:
    for sweeps in results.sweeps:
        own, other = (100 * sweeps.variants[name].f1 for name in ("text_rank", rival))
        return _plain("F1", own, other, f"on the dev set of {sweeps.label}")
    return _NO_SWEEPS


def _mean(results: Results, corpus: str, measure: Measure) -> float:
    return results.cell(corpus, "topic_graph", measure).number


def _plain(measure: str, score: float, rival: float, where: str, lower: bool = False) -> Evidence:
    gain = rival - score if lower else score - rival
    verdict = judge(Cell(gain, interval=(gain - _LEAST_GAP, gain + _LEAST_GAP)))
    return Evidence(measure, Cell(score), Cell(rival), where, Cell(gain, signed=True), verdict)
