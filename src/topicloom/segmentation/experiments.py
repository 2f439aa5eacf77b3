"""The config's `segmentation` block: models by name, and the tables that they go in."""

from typing import Any

from pydantic import PositiveInt

from topicloom.segmentation.scores import Convention, Measure
from topicloom.settings import Settings

Values = dict[str, Any]  # checked against the architecture's settings once they are merged


class TableSettings(Settings):
    title: str
    note: str = ""
    models: list[str]
    train: list[str]
    test: list[str] = []  # by default, each training corpus's own test split
    measures: list[Measure] = ["pk", "windowdiff", "f1"]
    sweep: str = ""  # a setting that the models differ in, to plot scores against
    open: bool = False  # takes in the models, and the corpora by path, that no table names


class CorpusChanges(Settings):
    """What changes when a model trains on one corpus."""

    encoders: dict[str, str] = {}  # an encoder -> the one to use in its place
    networks: Values = {}
    models: dict[str, Values] = {}


class TimingSettings(Settings):
    table: str = "transfer"  # its models are timed
    corpus: str = "wiki50"
    documents: PositiveInt = 50


class SegmentationSettings(Settings):
    convention: Convention = "koshorek"
    run: list[str] = []  # the tables to make
    only: list[str] | None = None  # and of their models only these, beside the trivial baselines
    networks: Values = {}  # for every trained model
    models: dict[str, Values] = {}
    per_corpus: dict[str, CorpusChanges] = {}
    tables: dict[str, TableSettings] = {}
    timing: TimingSettings = TimingSettings()
