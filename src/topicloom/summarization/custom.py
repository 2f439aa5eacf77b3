"""Training a summariser on a user's own dialogues."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np
import torch

from topicloom.corpora.dialogues.repeats import without_repeats
from topicloom.documents import Dialogue
from topicloom.errors import UserError, unknown_name
from topicloom.summarization.analysis import analyse
from topicloom.summarization.examples import Example
from topicloom.summarization.fitting import train_network
from topicloom.summarization.model import Model
from topicloom.summarization.names import StandIns
from topicloom.summarization.network import Network
from topicloom.summarization.settings import FittingSettings, Graph, GraphSettings
from topicloom.training.devices import describe_device
from topicloom.training.settings import TrainingSettings

log = logging.getLogger(__name__)

_MOST_DEV = 200  # dialogues set aside when the user gives no dev data; otherwise a tenth
_LONGEST_SUMMARY = 512  # tokens
# A laptop can do these.
_TRAINING = TrainingSettings(
    epochs=3,
    batch_tokens=1500,
    learning_rate=7e-5,
    weight_decay=0.01,
    schedule="linear",
    warmup_steps=5,
    clip=1,
    evaluations=6,
)


def with_graphs(model: Model, kinds: Sequence[str], discourse: Path | None, seed: int) -> Model:
    """The model with new modules for these graphs, or as it is if none are asked for."""
    for kind in kinds:
        if kind not in get_args(Graph):
            raise UserError(unknown_name("graph", kind, get_args(Graph)))
    wanted = [kind for kind in get_args(Graph) if kind in kinds]
    if wanted and wanted != model.settings.graphs.kinds:
        torch.manual_seed(seed)
        model.settings = model.settings.model_copy(update={"graphs": GraphSettings(kinds=wanted)})
        model.network = Network(model.network.backbone, model.settings)
    if "discourse" not in model.settings.graphs.kinds:
        if discourse:
            raise UserError("a discourse parser is of use only with the discourse graph")
        model.discourse = None
    elif discourse:
        from topicloom.summarization.discourse.parser import DiscourseParser

        model.discourse = DiscourseParser.load(discourse)
    elif not model.discourse:
        raise UserError(
            "the discourse graph needs a parser, and none comes with topicloom, because its "
            "training data is for non-commercial use. The workflow's cpu preset trains one: "
            "give its folder, results/cpu/summarization/discourse, as --discourse."
        )
    return model


def fine_tune(
    model: Model, train: list[Dialogue], dev: list[Dialogue] | None, seed: int, epochs: int | None
) -> None:
    if dev is None:
        shuffled = [train[at] for at in np.random.default_rng(seed).permutation(len(train))]
        held_out = min(max(len(train) // 10, 1), _MOST_DEV)
        train, dev = shuffled[held_out:], shuffled[:held_out]
    if not (train := without_repeats(train, dev)):
        raise UserError("no dialogue is left to train on beside the dev data: give more")
    _allow_for_summaries(model, train)
    if cut := sum(model.examples.length(d.turns) > model.settings.source_tokens for d in train):
        log.warning(
            "%d of %d dialogues are longer than the model's %d tokens, and it learns only from "
            "their starts. Give long dialogues in parts, each with its own summary.",
            *(cut, len(train), model.settings.source_tokens),
        )
    training = _TRAINING.model_copy(update={"epochs": epochs or _TRAINING.epochs})
    fitting = FittingSettings(tune_embeddings=False, graph_pace=4, training=training)
    examples = _examples(model, train), _examples(model, dev)
    history = train_network(model.network, *examples, fitting, model.device, seed)
    model.card = {
        "data": "the user's own dialogues",
        "started_from": model.card or model.settings.backbone,
        "hardware": describe_device(model.device),
        "training": {"dialogues": len(train), "steps": history.steps, "dev": history.dev_curve},
    }


def _allow_for_summaries(model: Model, train: list[Dialogue]) -> None:
    """Summaries longer than SAMSum's are learnt and written whole."""
    settings = model.settings
    longest = max(len(model.tokenizer(text).input_ids) for d in train for text in d.summaries)
    if longest > _LONGEST_SUMMARY:
        raise UserError(f"a summary has {longest} tokens, and the limit is {_LONGEST_SUMMARY}")
    written = {"max_tokens": max(settings.decoding.max_tokens, longest)}
    model.settings = settings.model_copy(
        update={
            "target_tokens": max(settings.target_tokens, longest),
            "decoding": settings.decoding.model_copy(update=written),
        }
    )


def _examples(model: Model, dialogues: list[Dialogue]) -> list[Example]:
    examples = []
    structures = analyse([each.turns for each in dialogues], model)
    for dialogue, structure in zip(dialogues, structures, strict=True):
        names = StandIns(dialogue.turns, model.tokenizer)
        turns = names.put_in(dialogue.turns)
        examples += [model.examples(turns, structure, names.within(s)) for s in dialogue.summaries]
    return examples
