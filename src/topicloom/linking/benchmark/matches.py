"""A matcher's logits for each mention's candidates, kept so that no pair is read twice."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from topicloom.corpora.lines import Lines
from topicloom.documents import Split
from topicloom.integrity import checked
from topicloom.linking.questions import Question
from topicloom.linking.scores import Budget

COST = "cost.json"


class Cost(BaseModel):
    """Of one shard."""

    seconds: float  # for its share of the test set
    slowdown: float | None  # with all the encoder's layers; the first shard measures it
    budget: Budget
    hardware: str


class Matches:
    def __init__(self, shards: Sequence[Path]) -> None:
        self._shards = [checked(folder) for folder in shards]
        costs = [Cost.model_validate_json((folder / COST).read_bytes()) for folder in shards]
        first, self.seconds = costs[0], sum(cost.seconds for cost in costs)
        self.full_depth_seconds = first.slowdown and round(self.seconds * first.slowdown, 1)
        self.budget, self.hardware = first.budget, first.hardware

    def reader(self, split: Split) -> Callable[[Sequence[Question]], list[np.ndarray]]:
        """Gives the match scores of the split's questions, one batch after another.

        They serve a corpus with hidden entities too, whose candidates are a subset.
        """
        lines = iter(Lines((folder / f"{split}.jsonl" for folder in self._shards), dict))

        def scores(question: Question) -> np.ndarray:
            logits = next(lines)
            return expit(np.array([logits[entity] for entity in question.candidates], float))

        return lambda questions: [scores(question) for question in questions]
