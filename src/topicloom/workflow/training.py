"""The job that trains one segmentation model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topicloom.corpora.store import Corpus
from topicloom.documents import Split
from topicloom.encoders.base import Encoder
from topicloom.encoders.cache import INDEX, Features
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import train_network
from topicloom.segmentation.registry import ARCHITECTURES
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import describe_device
from topicloom.workflow.encoding import encoder_of, usable

Shards = dict[str, Sequence[str]]  # for each of a model's inputs, the folders of its features


def train_run(
    run: dict[str, Any],
    corpus: Path,
    overlap: Path,
    features: Shards,
    checkpoint: Path,
    target: Path,
) -> None:
    """`run` has the architecture, settings, encoders, device, seed, code digest and card."""
    settings, encoders, train, dev = open_run(run, corpus, overlap, features)
    data = [overlap, *(Path(folder, INDEX) for own in features.values() for folder in own)]
    data += [encoder.folder for encoder in encoders.values() if encoder.folder]
    resumable = Checkpoint.of(checkpoint, [run, Corpus(corpus).digest], data)
    model = train_network(
        run["architecture"], settings, encoders, train, dev, run["device"], run["seed"], resumable
    )
    model.card |= run["card"] | {"hardware": describe_device(model.device)}
    model.save(target)


def open_run(
    run: dict[str, Any], corpus: Path, overlap: Path, features: Shards
) -> tuple[Any, dict[str, Encoder], Examples, Examples]:
    """Its settings, its encoders, and its training and dev examples."""

    def examples(split: Split) -> Examples:
        cached = {name: Features(map(Path, own), split) for name, own in features.items()}
        positions = usable(overlap, split, min(map(len, cached.values())))
        return Examples(Corpus(corpus).split(split), cached, positions)

    encoders = {
        name: encoder_of(own, vectors, run["device"])
        for name, (own, vectors) in run["encoders"].items()
    }
    settings = ARCHITECTURES[run["architecture"]].settings(**run["settings"])
    return settings, encoders, examples("train"), examples("dev")
