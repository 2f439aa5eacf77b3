"""The linking track's tables and figures."""

from pathlib import Path

from topicloom.report.linking import cases, claims, costs, quality, sweeps
from topicloom.report.linking.results import Results
from topicloom.report.sections import Section


def section(folder: Path) -> Section:
    results = Results(folder)
    overview = quality.overview(results)
    items = [
        overview,
        quality.corpora(results),
        *quality.models(results),
        *quality.parts(results),
        *quality.ablation(results),
        *quality.nil(results),
        *quality.types(results),
        *costs.budgets(results),
        *costs.speed(results),
        *costs.start(results),
        *costs.search(results),
        *(item for own in results.sweeps for item in sweeps.items(own)),
        *(figure for own in results.cases for figure in cases.figures(own)),
    ]
    plan, findings = results.plan, claims.findings(results)
    return Section("Entity linking", plan.preset, plan.description, findings, [*items], overview)
