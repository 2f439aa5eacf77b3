"""Our linker's answers, as its shards wrote them, and the job that scores them."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from topicloom.corpora.lines import Lines
from topicloom.integrity import checked
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.runs import header
from topicloom.linking.benchmark.scoring import Scorer
from topicloom.linking.questions import Answer
from topicloom.linking.scores import ModelScores, RunScores
from topicloom.provenance import write_scores

TIMES = "times.json"


class Times(BaseModel):
    """Of one shard, in seconds for each model."""

    hardware: str
    cold: dict[str, float] = {}
    warm: dict[str, float] = {}


def score_ours(run: dict[str, Any], corpus: Path, shards: Sequence[Path], target: Path) -> None:
    data = Data(corpus)
    times = [Times.model_validate_json((checked(own) / TIMES).read_bytes()) for own in shards]

    def scores(model: str) -> ModelScores:
        """A line has the entity, the type of a NIL, and whether a network reviewed it."""
        lines = iter(Lines((folder / f"{model}.jsonl" for folder in shards), tuple))
        scorer, mentions, doubted = Scorer(data), 0, 0
        for test in data.batches("test"):
            found = [*islice(lines, len(test))]
            scorer.add(test, [Answer(entity, kind) for entity, kind, _ in found])
            mentions += len(found)
            doubted += sum(reviewed for _, _, reviewed in found)
        warm = [own.warm[model] for own in times if model in own.warm]
        return scorer.scores(
            seconds=round(sum(own.cold[model] for own in times), 3),
            warm_seconds=round(sum(warm), 3) if warm else None,
            doubted=doubted / mentions,
        )

    found = {model: scores(model) for model in times[0].cold}
    write_scores(RunScores(**header(run, times[0].hardware), models=found), target)
