"""A network with its encoders and threshold: predicting, saving and loading."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from topicloom.documents import Segmented
from topicloom.encoders.base import open_encoder
from topicloom.segmentation.batch import TOKEN_GROUPS, Batch
from topicloom.segmentation.examples import Example, Examples, Labels
from topicloom.segmentation.network import Encoders, Network
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.segmentation.thresholds import starts_above
from topicloom.segmentation.windows import plan_windows
from topicloom.training.batches import sorted_batches
from topicloom.training.devices import choose_device
from topicloom.training.folders import read_model, writing_model
from topicloom.training.settings import Device

_WEIGHTS = "weights.safetensors"
_BATCH_TOKENS = {"cpu": 12_000, "cuda": 100_000, "mps": 24_000}


@dataclass
class NeuralModel:
    architecture: str
    network: Network
    encoders: Encoders
    device: torch.device
    decodes: bool = False  # whether the network finds its own boundaries, with no threshold
    card: dict[str, Any] = field(default_factory=dict)  # its training data, licence and history

    @classmethod
    def build(
        cls, architecture: str, settings: Any, encoders: Encoders, labels: Labels, device: Device
    ) -> NeuralModel:
        chosen = choose_device(device)
        network = resolve_name(ARCHITECTURES[architecture].path)(settings, encoders, labels)
        return cls(architecture, network, encoders, chosen)

    def collate(
        self,
        examples: Sequence[Example],
        rng: np.random.Generator | None = None,
        groups: int = TOKEN_GROUPS,
    ) -> Batch:
        extra = self.network.arrange(examples, rng)
        return Batch.of(examples, self.network.settings.max_tokens, extra, groups)

    def encode(self, documents: Sequence[Segmented]) -> Examples:
        return Examples.of(documents, self.encoders)

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        return self.predict_encoded(self.encode(documents))

    @torch.no_grad()
    def predict_encoded(self, examples: Examples) -> list[Prediction]:
        settings = self.network.settings
        margin = (settings.max_units + 5) // 8
        windows = plan_windows(examples, settings.max_units, settings.max_tokens, margin)
        parts: list[list[np.ndarray | None]] = [[] for _ in windows.example]
        loaded: dict[int, Example] = {}
        for rows in sorted_batches(windows.tokens, _BATCH_TOKENS[self.device.type]):
            for index in windows.example[rows]:
                loaded[index] = loaded.get(index) or examples[index]
            batch = self.collate(
                [loaded[windows.example[r]].window(windows.first[r], windows.last[r]) for r in rows]
            )
            output = self.network.predict(batch.to(self.device))
            self.decodes = output.opens is not None
            offsets = np.cumsum([0, *batch.sizes[:-1]]) - windows.first[rows]
            for tensor in (output.scores.float(), output.opens, output.topics):
                array = None if tensor is None else tensor.cpu().numpy()
                for row, offset in zip(rows, offsets, strict=True):
                    kept = slice(offset + windows.keep_first[row], offset + windows.keep_last[row])
                    parts[row].append(None if array is None else array[kept])
        edges = np.searchsorted(windows.example, np.arange(len(examples) + 1))
        return [self._joined(parts[first:last]) for first, last in pairwise(edges)]

    def _joined(self, windows: Sequence[Any]) -> Prediction:
        if not windows:
            return Prediction(np.zeros(0, np.float32), [])
        scores, opens, topics = (
            None if arrays[0] is None else np.concatenate(arrays)
            for arrays in zip(*windows, strict=True)
        )
        assert scores is not None
        scores[0] = 1
        starts = (
            starts_above(scores, self.network.threshold)
            if opens is None
            else starts_above(opens, 0)
        )
        return Prediction(scores, starts, topics)

    def save(self, folder: Path) -> None:
        config = {
            "name": self.architecture,
            "settings": self.network.settings.model_dump(),
            "encoders": {name: e.settings.model_dump() for name, e in self.encoders.items()},
            "labels": asdict(self.network.labels),
            "threshold": None if self.decodes else self.network.threshold,
            "card": self.card,
        }
        with writing_model(folder, "segmentation", config) as draft:
            weights = self.network.state_dict().items()
            save_file({name: w.to("cpu", copy=True) for name, w in weights}, draft / _WEIGHTS)
            for name, encoder in self.encoders.items():
                encoder.save(draft / name)

    @classmethod
    def load(cls, folder: Path, device: Device = "auto", **changed_settings: Any) -> NeuralModel:
        config = read_model(folder, "segmentation")
        settings = ARCHITECTURES[config["name"]].settings(**config["settings"] | changed_settings)
        encoders = {
            name: open_encoder(own, folder / name, device)
            for name, own in config["encoders"].items()
        }
        model = cls.build(config["name"], settings, encoders, Labels(**config["labels"]), device)
        model.network.load_state_dict(load_file(folder / _WEIGHTS))
        model.network.to(model.device).eval()
        model.decodes, model.card = config["threshold"] is None, config["card"]
        if not model.decodes:
            model.network.threshold = config["threshold"]
        return model
