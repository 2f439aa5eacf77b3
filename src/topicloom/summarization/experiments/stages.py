"""Applying the stages to one shard of a corpus, and reading back what they found."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from topicloom.documents import Dialogue, Link, Split, Turn
from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.summarization.experiments.selection import Limits, chosen
from topicloom.summarization.isolation import isolated
from topicloom.summarization.structures import Chain, Sentence, Structure, Triple

log = logging.getLogger(__name__)

Key = tuple[Split, int]
Files = Mapping[str, Sequence[str]]  # each stage's shards

# A line holds a dialogue's place and its result, which is null if the stage failed on it.
_LINES: dict[str, TypeAdapter[Any]] = {
    "sentences": TypeAdapter(tuple[Key, list[Sentence] | None]),
    "chains": TypeAdapter(tuple[Key, list[Chain] | None]),
    "triples": TypeAdapter(tuple[Key, list[Triple] | None]),
    "unresolved_triples": TypeAdapter(tuple[Key, list[Triple] | None]),
    "links": TypeAdapter(tuple[Key, list[Link] | None]),
    "topics": TypeAdapter(tuple[Key, list[int] | None]),
}
_BATCH = 256  # dialogues
_FEW_FAILURES = 0.5  # more is a fault of the stage, not of its input


class Shard:
    def __init__(self, corpus: Path, limits: Limits, number: int, count: int) -> None:
        self.turns: dict[Key, list[Turn]] = {
            (split, position): dialogue.turns
            for split, limit in limits.items()
            for position, dialogue in islice(
                chosen(corpus, split, *limit).items(), number, None, count
            )
        }

    def apply(
        self,
        stage: str,
        work: Callable[..., Sequence[Any]],
        target: Path,
        *earlier: Mapping[Key, Any],
    ) -> None:
        """`work` takes a batch of dialogues' turns, and their results from each `earlier` stage."""

        def batched(keys: Sequence[Key]) -> Sequence[Any]:
            results = ([own[key] or [] for key in keys] for own in earlier)
            return work([self.turns[key] for key in keys], *results)

        keys, errors = list(self.turns), []
        with staged(target) as draft, draft.open("wb") as file:
            for first in range(0, len(keys), _BATCH):
                batch = keys[first : first + _BATCH]
                for key, result in zip(batch, isolated(batched, batch), strict=True):
                    if failed := isinstance(result, Exception):
                        errors.append(result)
                        log.warning("%s dialogue %d failed: %s", *key, result)
                    file.write(_LINES[stage].dump_json((key, None if failed else result)) + b"\n")
                if len(errors) > max(_FEW_FAILURES * (first + len(batch)), 1):
                    raise UserError(f"finding {stage} failed on most dialogues: {errors[0]}")


def one_by_one(work: Callable[..., Any]) -> Callable[..., list[Any]]:
    """For `Shard.apply`, from a stage that takes a single dialogue."""
    return lambda *batches: list(map(work, *batches, strict=True))


def read_stage(stage: str, files: Iterable[str | Path]) -> dict[Key, Any]:
    lines = (line for file in files for line in Path(file).read_bytes().splitlines())
    return dict(map(_LINES[stage].validate_json, lines))


def with_structures(
    dialogues: Mapping[int, Dialogue], split: Split, files: Files
) -> list[tuple[Dialogue, Structure]]:
    """A structure has the stages that `files` names. Where one failed, its graph is empty."""
    found = {
        stage.removeprefix("unresolved_"): read_stage(stage, own) for stage, own in files.items()
    }
    return [
        (dialogue, Structure(**{name: own[split, position] or [] for name, own in found.items()}))
        for position, dialogue in dialogues.items()
    ]
