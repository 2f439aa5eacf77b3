"""A trained linker as a model folder."""

from pathlib import Path
from typing import Any

from topicloom.errors import UserError
from topicloom.linking.cascade import Cascade
from topicloom.linking.memory import Memory
from topicloom.linking.ranker import Trees
from topicloom.linking.review import Review
from topicloom.linking.settings import LinkerSettings
from topicloom.settings import validated
from topicloom.training.folders import read_model, writing_model
from topicloom.training.settings import Device

_TREES = "trees.txt"


def save(cascade: Cascade, folder: Path) -> None:
    memory = cascade.memory
    config = {
        "name": "linker",
        "settings": cascade.settings.model_dump(),
        "review": cascade.review.model_dump(),
        "card": {
            "data": f"{len(memory.golds) if memory else 0} labelled mentions of the user's",
            "licence": "that of the training data",
        },
    }
    with writing_model(folder, "linking", config) as draft:
        if memory:
            memory.save(draft)
        if cascade.trees:
            (draft / _TREES).write_text(cascade.trees.booster.model_to_string(), "utf-8")
        if cascade.cross_encoder:
            cascade.cross_encoder.save(draft)


def load(folder: Path, device: Device) -> dict[str, Any]:
    """The fields of a `Cascade`, but for its index and device."""
    config = read_model(folder, "linking")
    try:
        settings = validated(LinkerSettings, config["settings"], str(folder), "settings")
        parts: dict[str, Any] = {"settings": settings, "review": Review(**config["review"])}
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{folder}: its config.json is damaged: copy or train it again") from error
    if "memory.npz" in config["files"]:
        parts["memory"] = memory = Memory.load(folder)
        if _TREES in config["files"]:
            parts["trees"] = Trees.from_text(
                (folder / _TREES).read_text("utf-8"), None in memory.golds
            )
    if "matcher.json" in config["files"]:
        from topicloom.linking.matchers.matcher import Matcher
        from topicloom.training.devices import choose_device

        parts["cross_encoder"] = Matcher.load(folder, choose_device(device))
    return parts
