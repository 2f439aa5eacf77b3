"""The jobs that fine-tune BART, and train a graph system with it or on top of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from topicloom.documents import Split
from topicloom.summarization.examples import Example, ExampleMaker
from topicloom.summarization.experiments.selection import chosen
from topicloom.summarization.experiments.stages import Files, with_structures
from topicloom.summarization.fitting import train_network
from topicloom.summarization.model import Model
from topicloom.summarization.scores import Budget
from topicloom.summarization.settings import FittingSettings, GraphSettings, ModelSettings
from topicloom.summarization.states import States, write_states
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import choose_device, describe_device
from topicloom.training.folders import CONFIG


def train_system(
    run: Mapping[str, Any],
    corpus: Path,
    stages: Files,
    discourse: Path | None,
    frozen: tuple[Path, Path] | None,
    checkpoint: Path,
    target: Path,
) -> None:
    """`frozen` is the fine-tuned model to build on, and its cached states."""
    model, train, dev, fitting = open_system(run, corpus, stages, frozen[0] if frozen else None)
    device, data = model.device, [corpus, *(Path(file) for own in stages.values() for file in own)]
    data += [frozen[0] / CONFIG] if frozen else []
    history = train_network(
        model.network,
        train,
        dev,
        fitting,
        device,
        run["seed"],
        Checkpoint.of(checkpoint, run, data),
        States(frozen[1]) if frozen else None,
    )
    budget = Budget(
        backbone=model.settings.backbone,
        frozen=bool(frozen),
        corpus=run["corpus"],
        dialogues=len(train),
        steps=history.steps,
        dev_curve=[(step, round(score, 4)) for step, score in history.dev_curve],
    )
    model.card = {
        "data": run["corpus"],
        "licence": run["licence"],
        "hardware": describe_device(device),
        "training": budget.model_dump(),
    }
    if discourse:
        from topicloom.summarization.discourse.parser import DiscourseParser

        model.discourse = DiscourseParser.load(discourse)
    model.save(target)


def open_system(
    run: Mapping[str, Any], corpus: Path, stages: Files, base: Path | None = None
) -> tuple[Model, list[Example], list[Example], FittingSettings]:
    """A new model, on the backbone of `base` if given; its training and dev examples."""
    device = choose_device(run["device"])
    torch.manual_seed(run["seed"])
    model = Model.pretrained(ModelSettings(**run["model"]), device, base)
    train, dev = _examples(model.examples, corpus, stages, run["fitting"])
    return model, train, dev, FittingSettings(**run["fitting"])


def encode_dialogues(
    run: Mapping[str, Any], base: Path, corpus: Path, triples: Files, target: Path
) -> None:
    """The training dialogues, and the phrases of each kind of `triples`, through `base`."""
    model = Model.load(base, choose_device(run["device"]))
    graphs = GraphSettings(kinds=["action"])
    make = ExampleMaker(model.tokenizer, model.settings.model_copy(update={"graphs": graphs}))
    examples = [
        example
        for stages in [{stage: files} for stage, files in triples.items()] or [{}]
        for split in _examples(make, corpus, stages, run["fitting"])
        for example in split
    ]
    write_states(model.quick, examples, model.device, target)


def _examples(
    make: ExampleMaker, corpus: Path, stages: Files, fitting: Mapping[str, Any]
) -> tuple[list[Example], list[Example]]:
    def of(split: Split, limit: int | None, skip: int = 0) -> list[Example]:
        pairs = with_structures(chosen(corpus, split, limit, skip), split, stages)
        return [make(each.turns, structure, each.summaries[0]) for each, structure in pairs]

    return of("train", fitting["dialogues"], fitting["skip"]), of("dev", fitting["dev_dialogues"])
