"""The jobs that train our linker, and run it on a shard of the test set as users do."""

import sqlite3
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from topicloom.corpora.lines import write_lines
from topicloom.corpora.shards import Shard
from topicloom.integrity import checked, sealed
from topicloom.linking import catalogue, learning, saving
from topicloom.linking.benchmark.answers import TIMES, Times
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.runs import timed
from topicloom.linking.cascade import Cascade
from topicloom.linking.index import Index, survey
from topicloom.linking.linker import Linker
from topicloom.linking.settings import LinkerSettings
from topicloom.provenance import write_scores

_NOTES = "notes.sqlite"


def train_ours(
    run: dict[str, Any], corpus: Path, gists: Sequence[Path], matcher: Path | None, target: Path
) -> None:
    """Write the notes on the knowledge base, and a model folder for each of the `run`'s models."""
    data, settings, models = Data(corpus), LinkerSettings(**run["linker"]), run["models"]
    with sealed(target) as draft:
        with catalogue.writing(draft / _NOTES) as notes:
            survey(data.entities, notes, settings.topics)
        index = Index(data.database, _notes(draft), settings.topics, data.gists(gists))
        cascade = Cascade(index, settings, run["device"])
        if "ours_unlabelled" in models:
            saving.save(cascade, draft / "ours_unlabelled")
        trained = [model for model in ("ours", "ours_cross") if model in models]
        train, dev = data.passages("train"), data.passages("dev")
        held = learning.learn(cascade, train, dev, run["seed"]) if trained else None
        for model in trained:
            if matcher and model == "ours_cross":  # the paper's own, as trained for its row
                from topicloom.linking.matchers.matcher import Matcher
                from topicloom.training.devices import choose_device

                cascade.cross_encoder = Matcher.load(checked(matcher), choose_device(run["device"]))
            if held:
                learning.calibrate(cascade, held)
            saving.save(cascade, draft / model)


def link_texts(run: dict[str, Any], corpus: Path, trained: Path, target: Path) -> None:
    """Write each model's answers for the `run`'s shard. Its time includes reading the entities."""
    from topicloom.training.devices import choose_device, describe_device

    data, device = Data(corpus), choose_device(run["device"])
    index = Index(data.database, _notes(checked(trained)), LinkerSettings(**run["linker"]).topics)
    texts, gpu = partial(data.share, "test", Shard(*run["shard"])), device.type != "cpu"
    times = Times(hardware=describe_device(device))

    def answer(model: str, file: Path) -> None:
        saved = saving.load(trained / model, run["device"])
        linker = Linker(Cascade(index, device=run["device"], **saved))
        linker.cascade.similarity.load()
        linker(islice(texts(), 1))  # loads the rest
        index.forget()
        lines = ((v.answer.id, v.answer.nil_type, v.reviewed) for v in linker.verdicts(texts()))
        times.cold[model] = timed(lambda: write_lines(file, lines), gpu)[1]
        if model == "ours":  # only the default is timed again, with its entities prepared
            times.warm[model] = timed(lambda: deque(linker.verdicts(texts()), 0), gpu)[1]

    with sealed(target) as draft:
        for model in run["models"]:
            answer(model, draft / f"{model}.jsonl")
        write_scores(times, draft / TIMES)


def _notes(folder: Path) -> sqlite3.Connection:
    """A temporary copy, since each job adds the encodings that it needs."""
    copy = sqlite3.connect("")
    with closing(catalogue.ReadOnly(folder / _NOTES).connection) as stored:
        stored.backup(copy)
    return copy
