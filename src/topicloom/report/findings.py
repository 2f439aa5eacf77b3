"""The papers' claims, and the verdict that the scores give on each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from topicloom.report.captions import sentences
from topicloom.report.tables import Cell, Heading, Table

HOW_TO_READ = sentences(
    "Each claim is tested by one comparison. Its gain is positive where the scores side with the "
    "claim. A claim held if the gain's 95% interval lies above zero, did not hold if it lies "
    "below, and is undecided otherwise",
    "The intervals show the luck of the test set, not that of training, and are not widened for "
    "the number of claims",
    "A verdict is about this project's models at the size of their preset, so it need not hold at "
    "a paper's size",
)


class Verdict(StrEnum):
    HELD = "Held"
    FAILED = "Did not hold"
    UNDECIDED = "Undecided"
    UNTESTED = "Not tested"


@dataclass(frozen=True)
class Evidence:
    """What a claim favours, against its rival."""

    measure: str
    score: Cell
    rival: Cell
    where: str  # such as "on Wiki-50"
    gain: Cell  # positive if the claim is right
    verdict: Verdict | None = None  # where the gain's interval does not settle it

    def doubted(self, why: str) -> Evidence:
        return replace(self, gain=replace(self.gain, note=why), verdict=Verdict.UNDECIDED)

    @property
    def text(self) -> str:
        return f"{self.measure} {self.score.text} against {self.rival.text} {self.where}"


@dataclass(frozen=True)
class Claim:
    statement: str
    source: str
    evidence: Evidence | str  # or why there is none

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.evidence, str):
            return Verdict.UNTESTED
        return self.evidence.verdict or judge(self.evidence.gain)


@dataclass(frozen=True)
class Findings:
    preset: str
    claims: Sequence[Claim]
    method: str  # the measures, the intervals and the runs

    def tally(self) -> dict[Verdict, int]:
        return {kind: sum(claim.verdict == kind for claim in self.claims) for kind in Verdict}

    def table(self) -> Table:
        rows: list[list[Cell | str]] = []
        for claim in sorted(self.claims, key=lambda claim: [*Verdict].index(claim.verdict)):
            found = claim.evidence
            shown = (found, Cell()) if isinstance(found, str) else (found.text, found.gain)
            rows.append([claim.statement, claim.source, claim.verdict.value, *shown])
        caption = sentences(
            "The demo's scores mean little, so these verdicts say nothing about the papers"
            if self.preset == "demo"
            else "",
            self.method,
        )
        headings = [*map(Heading, ("Claim", "Source", "Verdict", "Found", "Gain"))]
        return Table("findings", "What was found", caption, headings, rows, legend=HOW_TO_READ)


def judge(gain: Cell) -> Verdict:
    """Without an interval, as on a single document, nothing is decided."""
    low, high = gain.interval or (0, 0)
    return Verdict.HELD if low > 0 else Verdict.FAILED if high < 0 else Verdict.UNDECIDED
