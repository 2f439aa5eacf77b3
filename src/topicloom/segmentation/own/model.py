"""A tier on torch: how `accurate` runs, and how both are trained and saved."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils import parametrize

from topicloom.documents import Segmented
from topicloom.segmentation.own.accurate import AccurateNetwork
from topicloom.segmentation.own.adapted import AdaptedNetwork, AdaptedSettings
from topicloom.segmentation.own.decoding import Worth, by_length, decode, evenly, in_batches
from topicloom.segmentation.own.exported import GRAPH, ExportedModel
from topicloom.segmentation.own.fast import FastNetwork
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.own.head import OUTPUTS
from topicloom.segmentation.own.settings import AccurateSettings, FastSettings
from topicloom.segmentation.own.weights import LEXICON, TABLE, read_weights, write_weights
from topicloom.segmentation.own.words import Lexicon
from topicloom.segmentation.predictions import Prediction
from topicloom.training.devices import choose_device, mixed_precision, moved
from topicloom.training.folders import read_model, writing_model
from topicloom.training.settings import Device

Network = FastNetwork | AccurateNetwork | AdaptedNetwork
_BATCH_UNITS = 4000


def tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


@dataclass
class TorchModel:
    network: Network
    device: torch.device
    partner: ExportedModel | None = None  # whose logits are averaged with the network's
    threshold: float = 0.5
    card: dict[str, Any] = field(default_factory=dict)

    @property
    def worth(self) -> Worth:
        return by_length if isinstance(self.network, AccurateNetwork) else evenly

    @torch.no_grad()
    def logits(self, documents: Sequence[Segmented]) -> np.ndarray:
        parts = [np.zeros((0, OUTPUTS), np.float32)]
        # A document at a time needs the least padding.
        padded = isinstance(self.network, AdaptedNetwork) and self.device.type != "cuda"
        with parametrize.cached(), mixed_precision(self.device):
            for batch in in_batches(documents, 1 if padded else _BATCH_UNITS):
                inputs = moved(tensors(self.network.inputs(batch)), self.device)
                parts.append(self.network(**inputs).float().cpu().numpy())
        own = np.concatenate(parts)
        return (own + self.partner.logits(documents)) / 2 if self.partner and documents else own

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        return decode(self.logits(documents), documents, self.threshold, self.worth)

    def trained(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.network.named_parameters() if p.requires_grad}

    def _stored(self) -> dict[str, Tensor]:
        network = self.network
        return network.state_dict() if isinstance(network, AccurateNetwork) else self.trained()

    def save(self, folder: Path) -> None:
        network = self.network
        config = {
            "name": "fast" if isinstance(network, FastNetwork) else "accurate",
            "settings": network.settings.model_dump(),
            "with_fast": self.partner is not None,
            "threshold": self.threshold,
            "card": self.card,
        }
        weights = {name: each.cpu().numpy() for name, each in self._stored().items()}
        # A tuned copy takes the word table along, so that it outlives this release's `fast`.
        if not isinstance(network, AdaptedNetwork) and self.partner is None:
            weights |= {TABLE: network.table.numpy(force=True), LEXICON: network.lexicon.keys}
        with writing_model(folder, "segmentation", config) as draft:
            if isinstance(network, FastNetwork):
                _export(network, draft / GRAPH)
            write_weights(weights, draft)

    @classmethod
    def load(cls, folder: Path, device: Device) -> TorchModel:
        config, weights = read_model(folder, "segmentation"), read_weights(folder)
        chosen = choose_device(device)
        settings = config["settings"]
        partner = ExportedModel(SHIPPED["fast"]) if config["with_fast"] else None
        network: Network
        if config["name"] == "fast":
            network = FastNetwork(FastSettings(**settings), Lexicon(weights[LEXICON]))
        elif "rank" in settings:
            network = AdaptedNetwork(AdaptedSettings(**settings))
        else:
            lexicon = partner.lexicon if partner else Lexicon(weights[LEXICON])
            table = partner.table if partner else weights[TABLE]
            network = AccurateNetwork(AccurateSettings(**settings), lexicon, table, chosen)
        model = cls(network.eval(), chosen, partner, config["threshold"], config["card"])
        for name, parameter in model._stored().items():
            parameter.copy_(torch.from_numpy(weights[name]))
        network.to(chosen)
        return model


def _export(network: FastNetwork, target: Path) -> None:
    """The network above its word table, as ONNX."""
    inputs = tensors(network.inputs([Segmented("", ["A unit."] * 5)]))
    inputs["vectors"] = network.table.detach().cpu()[inputs.pop("rows")]
    shapes = {name: {0: torch.export.Dim.DYNAMIC} for name in inputs}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # about torch's own internals
        program = torch.onnx.export(
            deepcopy(network.body).cpu().eval(), kwargs=inputs, dynamic_shapes=shapes, verbose=False
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with the paths of whoever trained it
    program.save(target, external_data=False)
