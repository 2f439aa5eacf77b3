"""From what a user names, a model or a folder, to something that predicts."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from topicloom.errors import UserError, unknown_name
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.predictions import Predictor
from topicloom.training.folders import read_model, writing_model

_UNTRAINED = ("texttiling", "c99", "bayesseg", "no_boundaries")


def load_predictor(model: str | Path, device: Any = "auto") -> Predictor:
    if model in _UNTRAINED:
        return open_baseline(str(model), {})
    folder = SHIPPED[model] if isinstance(model, str) and model in SHIPPED else Path(model)
    if not folder.exists():
        raise UserError(
            f"{unknown_name('model', model, [*SHIPPED, *_UNTRAINED])} "
            "Any other model is trained first, and given as its folder."
        )
    config = read_model(folder, "segmentation")
    if config["name"] in _UNTRAINED:
        return open_baseline(config["name"], config["settings"])
    if config["name"] == "fast":
        from topicloom.segmentation.own.exported import ExportedModel

        return ExportedModel(folder)
    if config["name"] == "accurate":
        from topicloom.segmentation.own.model import TorchModel

        return TorchModel.load(folder, device)
    from topicloom.segmentation.neural import NeuralModel

    return NeuralModel.load(folder, device)


def save_predictor(predictor: Any, folder: Path) -> None:
    if hasattr(predictor, "save"):
        predictor.save(folder)
        return
    from topicloom.segmentation.registry import ARCHITECTURES

    name = next(n for n in _UNTRAINED if resolve_name(ARCHITECTURES[n].path) is type(predictor))
    with writing_model(
        folder, "segmentation", {"name": name, "settings": predictor.settings.model_dump()}
    ):
        pass  # a baseline has no weights


def open_baseline(
    name: str, settings: dict[str, Any], seed: int = 0, vectors: Path | None = None
) -> Predictor:
    """`vectors` is a folder of word vectors, for a baseline that reads them."""
    from topicloom.encoders.vocabulary import Vocabulary
    from topicloom.segmentation.registry import ARCHITECTURES

    architecture, vocabulary = ARCHITECTURES[name], Vocabulary.load(vectors) if vectors else None
    return resolve_name(architecture.path)(architecture.settings(**settings), seed, vocabulary)
