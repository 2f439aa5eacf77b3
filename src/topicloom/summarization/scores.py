"""The summarisation track's score files. They hold numbers, and no text of a downloaded corpus."""

from typing import Literal

from pydantic import BaseModel

from topicloom.provenance import SCORE_FORMAT, Provenance
from topicloom.summarization.structures import Chain, Triple

Stage = Literal["parsing", "coreference", "openie", "discourse"]


class StageRow(BaseModel):
    system: str
    kind: Literal["ours", "baseline", "rescored"]  # rescored: others' output, scored here
    measures: dict[str, float]  # in percent; the stage's headline measure comes last
    interval: tuple[float, float] | None = None  # 95%, of the headline measure


class StageScores(BaseModel):
    """stages/STAGE.json"""

    format: int = SCORE_FORMAT
    provenance: Provenance
    stage: Stage
    data: str  # the test set and its size
    method: str  # the metric's convention, what was given, and what the model was trained on
    rows: list[StageRow]


class Rouge(BaseModel):
    """F1 in percent for each dialogue: the mean over its references."""

    rouge1: list[float]
    rouge2: list[float]
    rougeL: list[float]
    rougeLsum: list[float]


class Budget(BaseModel):
    """How a summariser was trained."""

    backbone: str
    frozen: bool  # only the graph modules learnt, on top of the fine-tuned model
    corpus: str
    dialogues: int
    steps: int
    dev_curve: list[tuple[int, float]]  # the negative loss


class SummaryScores(BaseModel):
    """summaries/CORPUS.SYSTEM.SEED.json"""

    format: int = SCORE_FORMAT
    provenance: Provenance
    corpus: str
    system: str
    positions: list[int]  # of the scored dialogues in the test split
    rouge: Rouge
    failed: list[int] = []  # positions that got no summary, and count as zero
    beams: int | None = None
    seconds: float | None = None
    budget: Budget | None = None
    gates: dict[str, list[float]] = {}  # each gate's weight, by decoder layer


class SplitFacts(BaseModel):
    """Means per dialogue. The graphs' are over the `analysed` dialogues."""

    dialogues: int
    participants: float
    turns: float
    words: float
    summary_words: float
    analysed: int
    failed: int  # of those, in any stage
    chains: float
    triples: float
    action_nodes: float
    links: float
    segments: float
    no_triple: float  # percent of the dialogues


class CorpusFacts(BaseModel):
    """corpora/CORPUS.json"""

    format: int = SCORE_FORMAT
    provenance: Provenance
    corpus: str
    splits: dict[str, SplitFacts]
    participants: list[int]  # of each test dialogue
    turns: list[int]
    sample: list[int]  # the fixed sample of test positions, on which every system is scored


class Example(BaseModel):
    """example.json: one model-written dialogue, with all that the stages find in it."""

    format: int = SCORE_FORMAT
    provenance: Provenance
    turns: list[tuple[str, str]]  # speaker and text
    chains: list[Chain]
    triples: list[Triple]
    links: list[tuple[int, int, str]]  # head, dependent and relation


class Plan(BaseModel):
    """plan.json"""

    format: int = SCORE_FORMAT
    preset: str
    description: str
    corpora: dict[str, str]  # their labels, in order
    trained_on: list[str]
    files: list[str]  # every score file of the run, relative to this one
