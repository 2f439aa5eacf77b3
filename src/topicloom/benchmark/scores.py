"""The benchmark's result files. Times are in seconds, and memory in millions of bytes."""

from typing import Literal

from pydantic import BaseModel

from topicloom.provenance import SCORE_FORMAT, Provenance

Interface = Literal["Python", "command", "workflow", "peer"]


class Cost(BaseModel):
    cpu: float
    wall: float
    megabytes: float  # the peak of the process up to then


class Run(Cost):
    size: int  # in the timing's unit


class Timing(BaseModel):
    feature: str
    interface: Interface
    unit: str = ""
    start: Cost | None = None  # of a new process, up to its answer for the least input
    runs: list[Run] = []  # from small to large
    wall_limit: float | None = None  # the target for `start`


class Comparison(BaseModel):
    ours: str
    peer: str
    cpu_ratio: float  # our throughput over the peer's, each on its largest input
    wall_ratio: float
    target: float
    answers: str  # how those of the two compare
    agree: bool  # false if they had to be the same and were not


class Quality(BaseModel):
    """Percentages, each with the two ends of its 95% interval."""

    tool: str
    pk: tuple[float, float, float]
    f1: tuple[float, float, float]


class Results(BaseModel):
    """scores/GROUP.json"""

    format: int = SCORE_FORMAT
    provenance: Provenance
    cores: int
    timings: list[Timing] = []
    comparisons: list[Comparison] = []
    qualities: list[Quality] = []
