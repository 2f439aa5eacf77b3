"""A system's summaries of a test set, as jobs pass them on. They are never published."""

from pydantic import BaseModel

from topicloom.summarization.scores import Budget


class Summaries(BaseModel):
    texts: dict[int, str | None]  # by position in the test split; None where the system failed
    hardware: str = ""
    beams: int | None = None
    seconds: float | None = None
    budget: Budget | None = None
    gates: dict[str, list[float]] = {}
