"""The jobs that train a matcher, and score every candidate of a shard of the texts with it."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from topicloom.corpora.lines import write_lines
from topicloom.corpora.shards import Shard
from topicloom.documents import Split
from topicloom.encoders.pretrained import load_config
from topicloom.integrity import DIGESTS, checked, sealed
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.matches import COST, Cost
from topicloom.linking.benchmark.runs import timed
from topicloom.linking.matchers.matcher import Matcher
from topicloom.linking.matchers.pairs import Entities
from topicloom.linking.questions import Question
from topicloom.linking.scores import Budget
from topicloom.linking.settings import MatcherSettings
from topicloom.provenance import write_scores
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import choose_device, describe_device

_BUDGET = "budget.json"


def train_matcher(
    run: dict[str, Any], corpus: Path, tokens: Sequence[Path], checkpoint: Path, target: Path
) -> None:
    """`run` has the matcher's name, encoder and settings, the device, seed and code digest."""
    data, matcher = Data(corpus), new_matcher(run)
    resumable = Checkpoint.of(checkpoint, run, [corpus / DIGESTS])
    train, dev = data.questions("train"), data.questions("dev")
    budget = matcher.fit(train, dev, data.tokens(tokens), run["seed"], resumable)
    with sealed(target) as draft:
        matcher.save(draft)
        write_scores(budget, draft / _BUDGET)


def new_matcher(run: dict[str, Any]) -> Matcher:
    torch.manual_seed(run["seed"])
    settings = MatcherSettings(**run["settings"])
    return Matcher(run["name"], run["encoder"], settings, choose_device(run["device"]))


def match_candidates(
    run: dict[str, Any], corpus: Path, tokens: Sequence[Path], trained: Path, target: Path
) -> None:
    """`run` has the device and shard, whether `dev` is read too, and a `sample` size for timing."""
    data, shard, device = Data(corpus), Shard(*run["shard"]), choose_device(run["device"])
    matcher, descriptions = Matcher.load(checked(trained), device), data.tokens(tokens)

    def write(split: Split, folder: Path) -> None:
        lines = (
            dict(zip(question.candidates, logits.tolist(), strict=True))
            for batch in data.batches(split, shard)
            for question, logits in zip(batch, matcher.logits(batch, descriptions), strict=True)
        )
        write_lines(folder / f"{split}.jsonl", lines)

    with sealed(target) as draft:
        if run["dev"]:
            write("dev", draft)
        seconds = timed(partial(write, "test", draft), device.type != "cpu")[1]
        slowdown = None
        if run["sample"] and not shard.number:
            test = data.questions("test")
            sample = [*islice(test, 0, None, max(len(test) // run["sample"], 1))]
            slowdown = _slowdown(matcher, sample, descriptions)
        cost = Cost(
            seconds=seconds,
            slowdown=slowdown,
            budget=Budget.model_validate_json((trained / _BUDGET).read_bytes()),
            hardware=describe_device(device),
        )
        write_scores(cost, draft / COST)


def _slowdown(cut: Matcher, sample: list[Question], entities: Entities) -> float | None:
    """How much longer the matcher takes with all its layers. Weights don't affect that."""
    if not cut.settings.layers or cut.settings.layers >= load_config(cut.encoder).num_hidden_layers:
        return None
    whole = Matcher(
        cut.name, cut.encoder, cut.settings.model_copy(update={"layers": None}), cut.device
    )

    def seconds(matcher: Matcher) -> float:
        return timed(lambda: matcher.logits(sample, entities), cut.device.type != "cpu")[1]

    return seconds(whole) / max(seconds(cut), 1e-3)
