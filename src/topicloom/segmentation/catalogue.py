"""From a model's name in the config to its architecture, settings and encoders."""

from dataclasses import dataclass
from typing import Any

from topicloom.config import Config
from topicloom.errors import UserError, unknown_name
from topicloom.segmentation.experiments import CorpusChanges
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.settings import merged, validated

_NOT_SETTINGS = ("label", "like", "reuse")


@dataclass(frozen=True)
class Recipe:
    architecture: str
    settings: Any
    encoders: dict[str, str]  # the model's name for an input -> the encoder's in the config
    weights: str  # the model that is trained for this one: itself, or the one it reuses

    @property
    def trained(self) -> bool:
        return ARCHITECTURES[self.architecture].trained


def model_names(config: Config) -> list[str]:
    return list(dict.fromkeys([*config.segmentation.models, *ARCHITECTURES]))


def recipe(config: Config, model: str, train: str = "") -> Recipe:
    """Settings merge from general to particular: all networks, the model's ancestors, the model,
    and then the same again for its training corpus."""
    track = config.segmentation
    lineage = _lineage(config, model)
    architecture = ARCHITECTURES[lineage[0]]
    changes = track.per_corpus.get(train, CorpusChanges())
    layers: list[dict[str, Any]] = []
    for block in (track, changes):
        layers.append(block.networks if architecture.trained else {})
        layers += (block.models.get(name, {}) for name in lineage)
    inputs = architecture.settings.model_fields.get("inputs")
    values = merged({"inputs": inputs.default} if inputs else {}, *layers)
    values = {key: value for key, value in values.items() if key not in _NOT_SETTINGS}
    settings: Any = validated(architecture.settings, values, "segmentation", "models", model)

    wanted = settings.inputs if architecture.trained else {"words": getattr(settings, "words", "")}
    encoders = {role: changes.encoders.get(name, name) for role, name in wanted.items() if name}
    for name in encoders.values():
        if name not in config.encoders:
            raise UserError(f"model {model}: {unknown_name('encoder', name, config.encoders)}")
    return Recipe(lineage[0], settings, encoders, track.models.get(model, {}).get("reuse", model))


def _lineage(config: Config, model: str) -> list[str]:
    """The architecture, then each variant of it down to `model`."""
    lineage = [model]
    while parent := _parent(config, lineage[0]):
        if parent in lineage:
            raise UserError(f"segmentation.models.{model}: its `like` goes round in a circle")
        lineage.insert(0, parent)
    if lineage[0] not in ARCHITECTURES:
        models = config.segmentation.models
        known = [*ARCHITECTURES, *(name for name in models if _parent(config, name))]
        raise UserError(unknown_name("model", lineage[0], known))
    return lineage


def _parent(config: Config, model: str) -> str | None:
    own = config.segmentation.models.get(model, {})
    return own.get("like") or own.get("reuse")
