"""The jobs that run a segmentation model: over a test set, and against the clock."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented
from topicloom.encoders.cache import Features
from topicloom.encoders.vocabulary import Vocabulary
from topicloom.naming import resolve
from topicloom.outputs import staged
from topicloom.provenance import Provenance, commit, processor
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.predictions import Prediction
from topicloom.segmentation.registry import ARCHITECTURES, NEURAL_MODEL
from topicloom.segmentation.scores import Timing

_DOCUMENTS_AT_ONCE = 2000


def open_baseline(run: dict[str, Any]) -> Any:
    architecture = ARCHITECTURES[run["architecture"]]
    vocabulary = next((Vocabulary.load(Path(f)) for _, f in run["encoders"].values()), None)
    return resolve(architecture.path)(
        architecture.settings(**run["settings"]), run["seed"], vocabulary
    )


def open_network(run: dict[str, Any], folder: Path) -> Any:
    # With the run's own settings, which differ from the folder's where it reuses another's weights.
    return resolve(NEURAL_MODEL).load(folder, run["device"], **run["settings"])


def predict_baseline(run: dict[str, Any], corpus: Path, target: Path) -> None:
    # All at once: the random baseline and the topic model learn from the collection.
    _write(target, iter(open_baseline(run).predict(list(Corpus(corpus).split("test")))), [])


def predict_network(
    run: dict[str, Any], folder: Path, corpus: Path, features: dict[str, Path], target: Path
) -> None:
    model, documents = open_network(run, folder), Corpus(corpus).split("test")
    cached = {name: Features(path, "test") for name, path in features.items()}
    positions = range(len(documents))
    predictions = (
        prediction
        for first in positions[::_DOCUMENTS_AT_ONCE]
        for prediction in model.predict_encoded(
            Examples(documents, cached, positions[first : first + _DOCUMENTS_AT_ONCE])
        )
    )
    _write(target, predictions, model.network.labels.topics if Corpus(corpus).topics else [])


def _write(target: Path, predictions: Iterator[Prediction], classes: list[str]) -> None:
    """Per unit of the test set: whether it opens a segment, and its topic scores."""
    opens, topics = [np.zeros(0, bool)], []
    for prediction in predictions:
        opens.append(np.zeros(len(prediction.scores), bool))
        opens[-1][prediction.starts] = True
        if classes and prediction.topics is not None:
            topics.append(prediction.topics.astype(np.float32))
    with staged(target) as draft, draft.open("wb") as file:
        joined = np.concatenate(topics) if topics else np.zeros((0, 0))
        np.savez(file, opens=np.concatenate(opens), topics=joined, classes=np.array(classes, str))


def time_run(
    predictor: Any, documents: Sequence[Segmented], names: dict[str, Any], target: Path
) -> None:
    """CPU time on one thread, so that jobs running beside this one change it little."""
    # Load the encoders and compile. One Chinese word in any document would load jieba too.
    predictor.predict([replace(documents[0], units=[*documents[0].units[:-1], "中文"])])
    started = time.process_time()
    predictor.predict(documents)
    seconds = time.process_time() - started
    hardware = f"one core of {processor()}"
    timing = Timing(
        provenance=Provenance(
            preset=names["preset"], seed=names["seed"], commit=commit(), hardware=hardware
        ),
        model=names["model"],
        train=names["train"],
        corpus=names["corpus"],
        documents=len(documents),
        units=sum(len(document.units) for document in documents),
        seconds=round(seconds, 4),
    )
    with staged(target) as draft:
        draft.write_text(timing.model_dump_json())
