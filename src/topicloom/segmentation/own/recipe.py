"""How the shipped weights are made from the corpora."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
from topicloom.segmentation.own.accurate import AccurateNetwork
from topicloom.segmentation.own.exported import ExportedModel
from topicloom.segmentation.own.fast import FastNetwork
from topicloom.segmentation.own.fitting import Lesson, train_tier
from topicloom.segmentation.own.headings import train_readers
from topicloom.segmentation.own.lessons import (
    as_captions,
    by_sentence,
    glued,
    in_any_form,
    in_own_units,
    unpunctuated,
    varied,
)
from topicloom.segmentation.own.lexicon import DerivedTable, learn_lexicon
from topicloom.segmentation.own.model import TorchModel
from topicloom.segmentation.own.settings import CORPORA, AccurateSettings, FastSettings
from topicloom.training.devices import choose_device, describe_device
from topicloom.training.settings import Device

_Form = Callable[[Segmented, np.random.Generator], Segmented]
_SPOKEN = "qmsum"
_GLUED_SHARE = 0.1  # of a corpus's units
_GLUED_UNITS = 35  # in such an example, on average
_LONG = 80  # units
_CAPTIONED = 20  # for `accurate`, one document in this many is also cut like captions, once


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
    model = TorchModel(network, choose_device(device))
    train_tier(model, _lessons(corpora, in_any_form), dev_sets(corpora), settings.training, seed)
    parametrize.remove_parametrizations(network, "table")
    return _with_card(model, corpora)


def train_accurate(
    corpora: Mapping[str, Splits], settings: AccurateSettings, fast: Path, device: Device, seed: int
) -> TorchModel:
    """The encoder reads everything once, and then the readers learn from its vectors."""
    partner, chosen, dev = ExportedModel(fast), choose_device(device), dev_sets(corpora)
    network = AccurateNetwork(settings, partner.lexicon, partner.table, chosen)
    model = TorchModel(network, chosen, partner)
    lessons, texts = _lessons(corpora, in_own_units), list(_texts(corpora))
    for name, (train, _) in corpora.items():
        rng = np.random.default_rng(0)
        captions = [as_captions(each, rng) for each in train[::_CAPTIONED]]
        lessons += [partial(varied, each, False) for each in captions] * CORPORA[name]
        texts += [unit for each in captions for unit in each.units]
    held_out = [unit for documents in dev.values() for each in documents for unit in each.units]
    with network.sentences.remembering(texts + held_out):
        network.standardise_on(texts[:: 1 + len(texts) // 20_000])
        train_readers(model, lessons, dev, seed)
    return _with_card(model, corpora)


def _texts(corpora: Mapping[str, Splits]) -> Iterator[str]:
    """The units and headings that lessons are made of."""
    for name, (train, _) in corpora.items():
        for document in [*train, *(map(by_sentence, train) if name == _SPOKEN else ())]:
            yield from document.units
            yield from (section.title for section in document.sections if section.level <= 2)


def _with_card(model: TorchModel, corpora: Mapping[str, Splits]) -> TorchModel:
    model.card |= {
        "data": list(corpora),
        "licence": {name: SOURCES[name].licence for name in corpora},
        "hardware": describe_device(model.device),
    }
    model.card["training"]["documents"] = sum(len(train) for train, _ in corpora.values())
    return model


def _lessons(corpora: Mapping[str, Splits], form: _Form) -> list[Lesson]:
    lessons: list[Lesson] = []
    for name, (train, _) in corpora.items():
        lessons += [partial(varied, each, name == _SPOKEN) for each in train] * CORPORA[name]
        units = CORPORA[name] * sum(len(each.units) for each in train)
        lessons += [partial(glued, train)] * round(_GLUED_SHARE * units / _GLUED_UNITS)
    return [partial(_formed, lesson, form) for lesson in lessons]


def _formed(lesson: Lesson, form: _Form, rng: np.random.Generator) -> Segmented:
    return form(lesson(rng), rng)


def dev_sets(corpora: Mapping[str, Splits]) -> dict[str, list[Segmented]]:
    """As the tests are scored: top-level sections, no lead, and no paragraph breaks."""
    sets = {}
    for name, (_, dev) in corpora.items():
        documents = (replace(outline(each, 1, lead=False), paragraphs=[]) for each in dev)
        sets[name] = [each for each in documents if len(each.sections) > 1]
    sets["long, unpunctuated"] = [unpunctuated(d) for d in sets["enwiki"] if len(d.units) >= _LONG]
    rng = np.random.default_rng(0)
    passages = (in_any_form(glued(dev, rng), rng) for _, dev in corpora.values() for _ in range(40))
    sets["glued"] = [replace(each, paragraphs=[]) for each in passages]
    return {name: documents for name, documents in sets.items() if documents}
