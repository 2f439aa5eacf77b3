"""Training on a user's documents: a shipped tier further, or a paper's model from the start."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicloom.config import load_config
from topicloom.corpora.prepare import normalise_heading
from topicloom.documents import Segmented
from topicloom.encoders.base import Encoder, open_encoder
from topicloom.encoders.lexical import WordEncoder
from topicloom.encoders.settings import WordSettings
from topicloom.errors import UserError, check_count, unknown_name
from topicloom.segmentation.catalogue import model_names, recipe
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import train_network
from topicloom.segmentation.own.fitting import fine_tune
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.own.model import TorchModel
from topicloom.segmentation.own.settings import FINE_TUNING
from topicloom.segmentation.predictions import Predictor
from topicloom.training.devices import describe_device
from topicloom.training.settings import Device

_ONE_IN = 5  # without dev data, one document in this many serves as that
_MOST_HELD_OUT = 200


def train_predictor(
    train: Sequence[Segmented],
    dev: Sequence[Segmented] | None,
    *,
    model: str,
    device: Device,
    seed: int,
    epochs: int | None,
) -> Predictor:
    check_count("epochs", epochs)
    if all(len(document.sections) < 2 for document in train):
        raise UserError("no training document has more than one segment: there is nothing to learn")
    if dev is None:
        train, dev = _held_out(train, seed)
    changes = {"epochs": epochs} if epochs else {}
    method = _fine_tuned if model in SHIPPED else _from_the_start
    trained = method(model, _flat(train), _flat(dev), device, seed, changes)
    trained.card["hardware"] = describe_device(trained.device)
    return trained


def _held_out(documents: Sequence[Segmented], seed: int) -> tuple[list[Segmented], list[Segmented]]:
    """Too few documents to spare one serve as both."""
    shuffled = [documents[n] for n in np.random.default_rng(seed).permutation(len(documents))]
    count = min(len(documents) // _ONE_IN, _MOST_HELD_OUT)
    return shuffled[count:], shuffled[:count] or shuffled


def _flat(documents: Sequence[Segmented]) -> list[Segmented]:
    """Every section that the user marked is a segment, and its heading a topic label."""
    return [
        replace(
            document,
            sections=[
                replace(each, level=1, label=each.label or normalise_heading(each.title))
                for each in document.sections
            ],
        )
        for document in documents
    ]


def _fine_tuned(
    tier: str,
    train: list[Segmented],
    dev: list[Segmented],
    device: Device,
    seed: int,
    changes: dict[str, int],
) -> Any:
    model = TorchModel.load(SHIPPED[tier], device)
    fine_tune(model, train, dev, FINE_TUNING.model_copy(update=changes), seed)
    model.card["data"] = [*model.card["data"], "the user's documents"]
    model.card["training"]["documents"] = len(train)
    return model


def _from_the_start(
    name: str,
    train: list[Segmented],
    dev: list[Segmented],
    device: Device,
    seed: int,
    changes: dict[str, int],
) -> Any:
    config = load_config({"preset": "cpu"})
    trainable = [each for each in model_names(config) if recipe(config, each).trained]
    if name not in trainable:
        raise UserError(
            f"{name} learns nothing from labelled documents: choose another model to train"
            if name in model_names(config)
            else unknown_name("model", name, [*SHIPPED, *trainable])
        )
    own = recipe(config, name)
    training = own.settings.training.model_copy(update=changes)
    encoders = {
        role: _encoder(config.encoders[encoder], train, device)
        for role, encoder in own.encoders.items()
    }
    settings = own.settings.model_copy(update={"training": training})
    model = train_network(
        own.architecture,
        settings,
        encoders,
        Examples.of(train, encoders),
        Examples.of(dev, encoders),
        device,
        seed,
    )
    model.card["data"] = "the user's documents"
    return model


def _encoder(settings: Any, train: list[Segmented], device: Device) -> Encoder:
    if not isinstance(settings, WordSettings):
        return open_encoder(settings, None, device)
    from topicloom.encoders.word_vectors import train_vectors

    encoder = WordEncoder(settings)
    encoder.vocabulary = train_vectors((document.units for document in train), settings)
    return encoder
