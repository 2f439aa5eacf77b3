"""The job that trains one matcher and scores every candidate of the dev and test sets."""

from pathlib import Path
from typing import Any

import torch

from topicloom.documents import Split
from topicloom.encoders.pretrained import load_config
from topicloom.linking.benchmark.runs import MATCHES, Data, Matches, timed
from topicloom.linking.matchers.matcher import Matcher
from topicloom.linking.questions import Question
from topicloom.linking.settings import MatcherSettings
from topicloom.outputs import staged
from topicloom.provenance import write_scores
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import choose_device, describe_device


def train_matcher(run: dict[str, Any], corpus: Path, checkpoint: Path, target: Path) -> None:
    """`run` has the matcher's name, encoder and settings, the device, seed and code digest."""
    data, matcher = Data(corpus), new_matcher(run)
    device, resumable = matcher.device, Checkpoint.of(checkpoint, run, [corpus])
    dev, test = data.questions("dev"), data.questions("test")
    budget = matcher.fit(data.questions("train"), dev, data.entities, run["seed"], resumable)

    def logits(questions: list[Question]) -> list[dict[str, float]]:
        found = zip(questions, matcher.logits(questions, data.entities), strict=True)
        return [dict(zip(q.candidates, own.tolist(), strict=True)) for q, own in found]

    found: dict[Split, list[dict[str, float]]] = {"dev": logits(dev)} if run["dev"] else {}
    found["test"], seconds = timed(lambda: logits(test), device.type != "cpu")
    slower = (
        _slowdown(matcher, test[:: max(len(test) // sample, 1)], data)
        if (sample := run["sample"])
        else None
    )
    matches = Matches(
        logits=found,
        seconds=seconds,
        full_depth_seconds=slower and round(seconds * slower, 1),
        budget=budget,
        hardware=describe_device(device),
    )
    with staged(target) as draft:
        draft.mkdir()
        matcher.save(draft)
        write_scores(matches, draft / MATCHES)


def new_matcher(run: dict[str, Any]) -> Matcher:
    torch.manual_seed(run["seed"])
    settings = MatcherSettings(**run["settings"])
    return Matcher(run["name"], run["encoder"], settings, choose_device(run["device"]))


def _slowdown(cut: Matcher, sample: list[Question], data: Data) -> float | None:
    """How much longer the matcher takes with all its layers. Weights don't affect that."""
    if not cut.settings.layers or cut.settings.layers >= load_config(cut.encoder).num_hidden_layers:
        return None
    whole = Matcher(
        cut.name, cut.encoder, cut.settings.model_copy(update={"layers": None}), cut.device
    )

    def seconds(matcher: Matcher) -> float:
        return timed(lambda: matcher.logits(sample, data.entities), cut.device.type != "cpu")[1]

    return seconds(whole) / seconds(cut)
