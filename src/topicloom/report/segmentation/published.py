"""Finding the published figure that belongs beside a measured one."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from topicloom.report.tables import Cell
from topicloom.segmentation.scores import Column, Measure
from topicloom.settings import Settings

Number = int | float  # an int stays one, so that no figure gains a digit


class Report(Settings):
    source: str
    train: str | None = None
    remark: str = ""
    scores: dict[Measure, dict[str, dict[str, Number]]]


class Timings(Settings):
    source: str
    seconds: dict[str, dict[str, Number]]


class Counts(Settings):
    documents: int
    units: int | None = None
    segment_length: list[Number] = []
    segments: list[Number] = []
    remark: str = ""


class Statistics(Settings):
    source: str
    corpora: dict[str, Counts]


class Literature(Settings):
    corpora: dict[str, str]
    counterparts: dict[str, list[str]]
    reports: list[Report]
    timings: Timings
    statistics: Statistics


class Published(NamedTuple):
    cells: dict[str, Cell]  # by model
    counterpart: str  # the corpus they were measured on, if it isn't the column's own


@cache
def literature() -> Literature:
    text = files("topicloom.report").joinpath("published.yaml").read_text(encoding="utf-8")
    return Literature.model_validate(yaml.safe_load(text))


def published(models: Sequence[str], column: Column, measure: Measure) -> Published:
    """The figures for one column. They all come from one test corpus: the one that has most."""
    found = {
        test: {model: cell for model in models if (cell := _cell(model, column, test, measure))}
        for test in _with_counterparts(column.test)
    }
    test = max(found, key=lambda name: len(found[name]))
    if test == column.test:
        return Published(found[test], "")
    # Chance on another corpus is worth no column by itself.
    return Published(
        {} if set(found[test]) == {"random"} else found[test], literature().corpora[test]
    )


def as_printed(numbers: Sequence[Number], note: str = "") -> Cell:
    """A number, or a mean and its standard deviation, with its published decimals."""
    if not numbers:
        return Cell()
    digits = max(len(str(number).partition(".")[2]) for number in numbers)
    return Cell(numbers[0], digits, spread=numbers[1] if numbers[1:] else None, note=note)


def _cell(model: str, column: Column, test: str, measure: Measure) -> Cell | None:
    """An in-domain figure never stands beside a transfer score, nor the reverse."""
    ours = _with_counterparts(column.train)
    in_domain = test == column.train if test == column.test else test in ours
    fitting = []
    for report in literature().reports:
        value = report.scores.get(measure, {}).get(model, {}).get(test)
        train = test if report.train == "in_domain" else report.train
        if value is not None and (train is None or (train == test) == in_domain):
            fitting.append((report, train, value))
    if not fitting:
        return None
    report, train, value = min(fitting, key=lambda fit: fit[1] not in ours)
    trained = f"trained on {literature().corpora[train]}" if train else ""
    return as_printed(
        [value], "; ".join(filter(None, [report.source, trained, report.remark])) + "."
    )


def _with_counterparts(corpus: str) -> list[str]:
    return [corpus, *literature().counterparts.get(corpus, [])]
