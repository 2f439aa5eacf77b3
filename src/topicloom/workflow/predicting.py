"""The jobs that run a segmentation model: over a test set, and against the clock."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from topicloom.corpora.shards import Shard
from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented
from topicloom.encoders.cache import Features
from topicloom.outputs import staged
from topicloom.provenance import processor, provenance, write_scores
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.loading import open_baseline
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.registry import NEURAL_MODEL
from topicloom.segmentation.scores import Timing

_DOCUMENTS_AT_ONCE = 2000


def open_model(run: dict[str, Any], folder: Path | None) -> Any:
    """A trained model has a `folder`."""
    if folder is None:
        vectors = next((Path(own) for _, own in run["encoders"].values()), None)
        return open_baseline(run["architecture"], run["settings"], run["seed"], vectors)
    # With the run's own settings, which differ from the folder's where it reuses another's weights.
    return resolve_name(NEURAL_MODEL).load(folder, run["device"], **run["settings"])


def predict_tests(
    model: Any, tests: dict[str, dict[str, list[str]]], shard: Shard, target: Path
) -> None:
    """Write CORPUS.npz for each prepared corpus in `tests`, which also gives this shard's features
    for each of the model's inputs. A baseline has none."""
    with staged(target) as draft:
        draft.mkdir()
        for folder, features in tests.items():
            corpus, file = Corpus(folder), draft / f"{Path(folder).name}.npz"
            documents = corpus.split("test", shard)
            if features:
                classes = model.network.labels.topics if corpus.topics else []
                _write(file, _from_features(model, documents, features), classes)
            else:
                # All at once: the random baseline and the topic model learn from the collection.
                _write(file, model.predict(list(documents)) if documents else [], [])


def _from_features(
    model: Any, documents: Sequence[Segmented], features: dict[str, list[str]]
) -> Iterator[Prediction]:
    cached = {name: Features(map(Path, own), "test") for name, own in features.items()}
    positions = range(len(documents))
    for first in positions[::_DOCUMENTS_AT_ONCE]:
        some = positions[first : first + _DOCUMENTS_AT_ONCE]
        yield from model.predict_encoded(Examples(documents, cached, some))


def _write(target: Path, predictions: Iterable[Prediction], classes: list[str]) -> None:
    """Per unit of the test set: whether it opens a segment, and its topic scores."""
    opens, topics = [np.zeros(0, bool)], []
    for prediction in predictions:
        opens.append(np.zeros(len(prediction.scores), bool))
        opens[-1][prediction.starts] = True
        if classes and prediction.topics is not None:
            topics.append(prediction.topics.astype(np.float32))
    joined = np.concatenate(topics) if topics else np.zeros((0, 0))
    np.savez(target, opens=np.concatenate(opens), topics=joined, classes=np.array(classes, str))


def time_run(
    predictor: Any, documents: Sequence[Segmented], names: dict[str, Any], target: Path
) -> None:
    """CPU time on one thread, so that jobs running beside this one change it little."""
    # Load the encoders and compile. One Chinese word in any document would load jieba too.
    predictor.predict([replace(documents[0], units=[*documents[0].units[:-1], "中文"])])
    started = time.process_time()
    predictor.predict(documents)
    seconds = time.process_time() - started
    timing = Timing(
        provenance=provenance(names["preset"], names["seed"], f"one core of {processor()}"),
        model=names["model"],
        train=names["train"],
        corpus=names["corpus"],
        documents=len(documents),
        units=sum(len(document.units) for document in documents),
        seconds=round(seconds, 4),
    )
    write_scores(timing, target)
