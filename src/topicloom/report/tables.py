"""A table, apart from how it is written down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import nan
from statistics import fmean, stdev
from string import ascii_lowercase

from topicloom.bootstrap import Estimate
from topicloom.report.captions import sentences


@dataclass(frozen=True)
class Cell:
    value: float | str | None = None
    digits: int = 1
    interval: tuple[float, float] | None = None
    spread: float | None = None  # standard deviation
    best: bool = False
    note: str = ""  # a footnote; equal notes share one mark
    signed: bool = False  # a difference

    @classmethod
    def over_seeds(cls, values: Sequence[float], digits: int = 1) -> Cell:
        """The mean, with the standard deviation if there are several."""
        if not values:
            return cls()
        return cls(fmean(values), digits, spread=stdev(values) if len(values) > 1 else None)

    def within(self, estimate: Estimate) -> Cell:
        """With an interval, unless it has no width, as that of one document."""
        return replace(self, interval=estimate[1:] if estimate.low < estimate.high else None)

    @property
    def number(self) -> float:
        """NaN unless the cell holds a number."""
        return nan if self.value is None or isinstance(self.value, str) else self.value

    @property
    def text(self) -> str:
        if self.value is None:
            return "–"
        if isinstance(self.value, str):
            return self.value
        spread = "" if self.spread is None else f" ± {self.spread:,.{self.digits}f}"
        return self._rounded(self.value) + spread

    @property
    def interval_text(self) -> str:
        return (" to " if self.signed else "–").join(map(self._rounded, self.interval or ()))

    def _rounded(self, number: float) -> str:
        return f"{number:{'+' if self.signed else 'z'},.{self.digits}f}".replace("-", "−")


def with_best(column: Sequence[Cell], lowest: bool = False) -> list[Cell]:
    """Mark the best of several numbers, and any that rounds to the same."""
    values = {cell.value for cell in column if isinstance(cell.value, float)}
    if len(values) < 2:
        return list(column)
    best = Cell(min(values) if lowest else max(values)).text
    return [replace(cell, best=Cell(cell.value).text == best) for cell in column]


@dataclass(frozen=True)
class Heading:
    label: str
    group: str = ""  # neighbours with the same group share a heading above theirs
    published: bool = False  # other people's figures, set apart from ours

    @property
    def full_label(self) -> str:
        return ": ".join(filter(None, [self.group, self.label]))


@dataclass(frozen=True)
class Table:
    """Every string is plain text: each format escapes it. The first column names the rows."""

    name: str  # of its files
    title: str
    caption: str
    headings: Sequence[Heading]
    rows: Sequence[Sequence[Cell | str]]
    csv_only: bool = False  # for long tables that programs read
    legend: str = ""  # what intervals, spreads and bold mean; a terminal shows none of them

    @property
    def full_caption(self) -> str:
        return f"{self.caption} {self.legend}".strip()

    def with_columns(self, kept: Sequence[int]) -> Table:
        headings = [self.headings[i] for i in kept]
        return replace(self, headings=headings, rows=[[row[i] for i in kept] for row in self.rows])

    def explained(self, over: str = "", bold: str = "a column's best score") -> Table:
        """With a legend for the marks that its cells have. Intervals resample `over`."""
        cells = [cell for row in self.cells for cell in row]
        paired = ", paired for the gains" * any(cell.signed for cell in cells)
        legend = sentences(
            f"Ranges are 95% bootstrap intervals over {over}{paired}"
            * any(cell.interval for cell in cells),
            "A mean over seeds has ± their standard deviation"
            * any(cell.spread is not None for cell in cells),
            f"Bold marks {bold}" * any(cell.best for cell in cells),
            self.legend,
        )
        return replace(self, legend=legend)

    def trimmed(self) -> Table:
        """Without the columns that have nothing in them."""
        return self.with_columns([i for i, own in enumerate(self.columns) if set(own) != {Cell()}])

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]

    @cached_property
    def columns(self) -> list[list[Cell]]:
        return [[row[i] for row in self.cells] for i in range(len(self.headings))]

    @cached_property
    def numeric(self) -> list[bool]:
        """Whether each column is aligned as numbers: all but those that hold only text."""
        return [
            not all(isinstance(cell.value, str) and not cell.note for cell in column) and i > 0
            for i, column in enumerate(self.columns)
        ]

    @cached_property
    def groups(self) -> list[tuple[str, int]]:
        """The upper headings, and how many columns each spans. Empty if there are none."""
        names = [heading.group for heading in self.headings]
        return [(name, len(list(run))) for name, run in groupby(names)] if any(names) else []

    @cached_property
    def marks(self) -> dict[str, str]:
        """Each footnote's letter, in reading order."""
        notes = dict.fromkeys(cell.note for row in self.cells for cell in row if cell.note)
        return {note: ascii_lowercase[i % 26] * (i // 26 + 1) for i, note in enumerate(notes)}
