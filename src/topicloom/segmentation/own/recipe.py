"""How the shipped weights are made from the corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils import parametrize

from topicloom.corpora.prepare import outline
from topicloom.corpora.sources import SOURCES
from topicloom.documents import Segmented
from topicloom.segmentation.own.exported import ExportedModel
from topicloom.segmentation.own.fitting import Lesson, train_tier
from topicloom.segmentation.own.lessons import glued, unpunctuated, varied
from topicloom.segmentation.own.lexicon import DerivedTable, learn_lexicon
from topicloom.segmentation.own.model import TorchModel
from topicloom.segmentation.own.networks import AccurateNetwork, FastNetwork
from topicloom.segmentation.own.settings import CORPORA, AccurateSettings, FastSettings
from topicloom.training.devices import choose_device, describe_device
from topicloom.training.settings import Device

_SPOKEN = "qmsum"
_GLUED_SHARE = 0.1  # of a corpus's units
_GLUED_UNITS = 35  # in such an example, on average
_LONG = 80  # units


class Splits(NamedTuple):
    train: Sequence[Segmented]
    dev: Sequence[Segmented]


def train_fast(
    corpora: Mapping[str, Splits], settings: FastSettings, device: Device, seed: int
) -> TorchModel:
    units = ([unit for each in train for unit in each.units] for train, _ in corpora.values())
    lexicon, vectors = learn_lexicon(units, settings, device)
    torch.manual_seed(seed)
    network = FastNetwork(settings, lexicon)
    network.table.requires_grad_(False)
    parametrize.register_parametrization(network, "table", DerivedTable(vectors, settings))
    model = _trained(TorchModel(network, choose_device(device)), corpora, seed)
    parametrize.remove_parametrizations(network, "table")
    return model


def train_accurate(
    corpora: Mapping[str, Splits], settings: AccurateSettings, fast: Path, device: Device, seed: int
) -> TorchModel:
    """It learns alone, and `fast` joins it when it predicts."""
    torch.manual_seed(seed)
    model = TorchModel(AccurateNetwork(settings), choose_device(device), ExportedModel(fast))
    return _trained(model, corpora, seed)


def _trained(model: TorchModel, corpora: Mapping[str, Splits], seed: int) -> TorchModel:
    settings = model.network.settings
    train_tier(
        model, _lessons(corpora), dev_sets(corpora), settings.training, settings.max_units, seed
    )
    model.card |= {
        "data": list(corpora),
        "licence": {name: SOURCES[name].licence for name in corpora},
        "hardware": describe_device(model.device),
    }
    model.card["training"]["documents"] = sum(len(train) for train, _ in corpora.values())
    return model


def _lessons(corpora: Mapping[str, Splits]) -> list[Lesson]:
    lessons: list[Lesson] = []
    for name, (train, _) in corpora.items():
        lessons += [partial(varied, each, name == _SPOKEN) for each in train] * CORPORA[name]
        units = CORPORA[name] * sum(len(each.units) for each in train)
        lessons += [partial(glued, train)] * round(_GLUED_SHARE * units / _GLUED_UNITS)
    return lessons


def dev_sets(corpora: Mapping[str, Splits]) -> dict[str, list[Segmented]]:
    """As the tests are scored: top-level sections, no lead, and no paragraph breaks."""
    sets = {}
    for name, (_, dev) in corpora.items():
        documents = (replace(outline(each, 1, lead=False), paragraphs=[]) for each in dev)
        sets[name] = [each for each in documents if len(each.sections) > 1]
    sets["long, unpunctuated"] = [unpunctuated(d) for d in sets["enwiki"] if len(d.units) >= _LONG]
    rng = np.random.default_rng(0)
    passages = (glued(dev, rng) for _, dev in corpora.values() for _ in range(40))
    sets["glued"] = [replace(each, paragraphs=[]) for each in passages]
    return {name: documents for name, documents in sets.items() if documents}
