"""The job that trains one segmentation model."""

import hashlib
import json
from pathlib import Path
from typing import Any

from topicloom.corpora.store import Corpus
from topicloom.corpora.trees import tree_digest
from topicloom.documents import Split
from topicloom.encoders.cache import Features, features_digest
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import train_network
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import describe_device
from topicloom.workflow.encoding import encoder_of, usable


def train_run(
    run: dict[str, Any],
    corpus: Path,
    overlap: Path,
    features: dict[str, Path],
    checkpoint: Path,
    target: Path,
) -> None:
    """`run` has the architecture, settings, encoders, device, seed, code digest and card."""
    store = Corpus(corpus)

    def examples(split: Split) -> Examples:
        cached = {name: Features(folder, split) for name, folder in features.items()}
        return Examples(
            store.split(split), cached, usable(overlap, split, min(map(len, cached.values())))
        )

    encoders = {
        name: encoder_of(own, vectors, run["device"])
        for name, (own, vectors) in run["encoders"].items()
    }
    data = [store.digest, overlap.read_text(), *map(features_digest, features.values())]
    data += [tree_digest(encoder.folder) for encoder in encoders.values() if encoder.folder]
    fingerprint = hashlib.sha256(json.dumps([run, data]).encode()).hexdigest()
    settings: Any = ARCHITECTURES[run["architecture"]].settings(**run["settings"])
    model = train_network(
        run["architecture"],
        settings,
        encoders,
        examples("train"),
        examples("dev"),
        run["device"],
        run["seed"],
        Checkpoint(checkpoint, fingerprint),
    )
    model.card |= run["card"] | {"hardware": describe_device(model.device)}
    model.save(target)
