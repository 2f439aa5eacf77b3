"""What the jobs share: a corpus as questions, cached match scores, a clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from topicloom.corpora.linking.store import KB, entities_in, load_split
from topicloom.documents import Split
from topicloom.integrity import reading
from topicloom.linking.names import Names
from topicloom.linking.questions import Question, ask
from topicloom.linking.scores import Budget
from topicloom.provenance import provenance
from topicloom.readers.knowledge_base import Entity

Result = TypeVar("Result")
MATCHES = "matches.json"


@dataclass(frozen=True)
class Data:
    folder: Path

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in entities_in(self.folder / KB)}

    @cached_property
    def names(self) -> Names:
        return Names.of(self.entities.values())

    def questions(self, split: Split) -> list[Question]:
        return ask(load_split(self.folder, split), self.names, self.entities)


class Matches(BaseModel):
    """A matcher's logits for each mention's candidates, kept so that no pair is read twice."""

    logits: dict[Split, list[dict[str, float]]]
    seconds: float  # for the test set
    full_depth_seconds: float | None
    budget: Budget
    hardware: str

    @classmethod
    def load(cls, folder: Path) -> "Matches":
        with reading(folder):
            return cls.model_validate_json((folder / MATCHES).read_bytes())

    def scores(self, questions: list[Question], split: Split) -> list[np.ndarray]:
        """They serve a corpus with hidden entities too, whose candidates are a subset."""
        return [
            expit(np.array([logits[entity] for entity in question.candidates], float))
            for question, logits in zip(questions, self.logits[split], strict=True)
        ]


def timed(work: Callable[[], Result], gpu: bool = False) -> tuple[Result, float]:
    """In CPU seconds, which jobs running alongside change little; on a GPU, by the wall clock."""
    clock = time.perf_counter if gpu else time.process_time
    started = clock()
    return work(), round(clock() - started, 3)


def header(run: dict[str, Any], hardware: str = "") -> dict[str, Any]:
    """The fields that every score file of a corpus has."""
    names = {key: run[key] for key in ("corpus", "label", "stands_in_for")}
    return {"provenance": provenance(run["preset"], run["seed"], hardware)} | names
