"""The segmentation score files: all that tables and figures are drawn from. They hold no text.

Under scores/segmentation/ of a run:

    plan.json                        Plan
    corpora/CORPUS.json              CorpusStatistics
    runs/MODEL.TRAIN.SEED.json       RunScores (TRAIN is "none" for a model that uses no corpus)
    timings/MODEL.TRAIN.json         Timing
"""

from typing import Literal

from pydantic import BaseModel

from topicloom.provenance import SCORE_FORMAT, Provenance

Convention = Literal["koshorek", "sector", "nltk"]
Measure = Literal[
    "pk", "windowdiff", "precision", "recall", "f1", "word_pk", "unit_f1", "topic_f1", "topic_map"
]


class ScoreFile(BaseModel):
    format: int = SCORE_FORMAT


class Windows(BaseModel):
    """Per document: windows tried, and those in error under Pk and under WindowDiff."""

    probes: list[int]
    pk: list[int]
    windowdiff: list[int]


class Boundaries(BaseModel):
    """Per document. The start of a document is no boundary."""

    gold: list[int]
    predicted: list[int]
    hits: list[int]


class Topics(BaseModel):
    """Per document: labelled gold segments, those labelled right, and their summed average
    precision. A gold segment takes the labels of the predicted segment that overlaps it most."""

    segments: list[int]
    hits: list[int]
    average_precision: list[float]


class Example(BaseModel):
    """One test document, the same for every model."""

    units: int
    gold: list[int]
    predicted: list[int]


class TestScores(BaseModel):
    windows: Windows
    boundaries: Boundaries
    word_windows: Windows | None = None
    topics: Topics | None = None
    example: Example


class Training(BaseModel):
    documents: int
    parameters: int
    steps: int
    threshold: float | None
    dev_curve: list[tuple[int, float]]  # step, and the dev measure that stops training


class RunScores(ScoreFile):
    provenance: Provenance
    model: str
    train: str
    convention: Convention
    training: Training | None = None
    tests: dict[str, TestScores]


class Timing(ScoreFile):
    """From units of text to boundaries, encoding included, with the model already loaded."""

    provenance: Provenance
    model: str
    train: str
    corpus: str
    documents: int
    units: int
    seconds: float


class CorpusStatistics(ScoreFile):
    corpus: str
    documents: dict[str, int]  # by split, as prepared
    overlapping: int  # train and dev documents left out because they overlap a test set
    units: int
    segments: int
    segment_length: tuple[float, float]  # mean and standard deviation, in units
    segments_per_document: tuple[float, float]


class PlannedCorpus(BaseModel):
    label: str
    language: str
    stands_in_for: str = ""
    sampled: bool = False  # whether max_documents limits its test split
    credit: str = ""
    licence: str = ""
    missing: str = ""  # why it has no scores, such as "needs a licence: set its path"


class PlannedModel(BaseModel):
    label: str
    architecture: str  # its registry name; variants share one
    paper: str  # such as "Koshorek 2018"; empty for the trivial baselines
    supervised: bool


class Column(BaseModel):
    train: str
    test: str
    runs: dict[str, str]  # model -> MODEL.TRAIN; a model that isn't here has no such cell


class PlannedTable(BaseModel):
    title: str
    note: str = ""
    models: list[str]
    columns: list[Column]
    measures: list[Measure]
    sweep: str = ""  # a setting that the models differ in, to plot scores against
    sweep_values: dict[str, float] = {}  # model -> its value


class Plan(ScoreFile):
    preset: str
    description: str  # what the preset is, and how far to trust it
    seeds: list[int]
    tables: dict[str, PlannedTable]
    models: dict[str, PlannedModel]
    corpora: dict[str, PlannedCorpus]
