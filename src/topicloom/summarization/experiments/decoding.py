"""The job in which one model summarises the test sets."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.summarization.experiments.selection import chosen
from topicloom.summarization.experiments.stages import Files, with_structures
from topicloom.summarization.experiments.summaries import Summaries
from topicloom.summarization.isolation import isolated
from topicloom.summarization.model import Model
from topicloom.summarization.settings import DecodingSettings
from topicloom.summarization.untuned import untuned_settings
from topicloom.training.devices import choose_device, describe_device

log = logging.getLogger(__name__)


def summarise_tests(
    run: Mapping[str, Any], folder: Path | None, tests: Mapping[str, Any], target: Path
) -> None:
    """`tests` has each corpus's prepared folder, sample size and stages. With no trained model's
    `folder`, the run's `default` model summarises."""
    device = choose_device(run["device"])
    if folder:
        model = Model.load(folder, device)
    else:
        model = Model.pretrained(untuned_settings(run["default"]), device)
    decoding = DecodingSettings(**run["decoding"])
    model.settings = model.settings.model_copy(update={"decoding": decoding})
    with staged(target) as draft:
        draft.mkdir()
        for name, (corpus, limit, stages) in tests.items():
            found = _summaries(model, Path(corpus), limit, stages)
            log.info("%s: %d dialogues in %.0f s", name, len(found.texts), found.seconds)
            (draft / f"{name}.json").write_text(found.model_dump_json(), "utf-8")


def _summaries(model: Model, corpus: Path, limit: int | None, stages: Files) -> Summaries:
    dialogues = chosen(corpus, "test", limit)
    inputs = [(each.turns, own) for each, own in with_structures(dialogues, "test", stages)]
    # On a CPU, in processor time, which jobs running alongside change little.
    clock = time.process_time if model.device.type == "cpu" else time.perf_counter
    started = clock()
    results = isolated(model.summarise, inputs)
    if results and not any(isinstance(result, str) for result in results):
        raise UserError(f"summarising failed on every dialogue of {corpus}: {results[0]}")
    texts = [result if isinstance(result, str) else None for result in results]
    graphs = model.network.graphs
    return Summaries(
        texts=dict(zip(dialogues, texts, strict=True)),
        hardware=describe_device(model.device),
        beams=model.settings.decoding.beams,
        seconds=round(clock() - started, 1),
        budget=model.card.get("training"),
        gates={} if graphs is None else graphs.gates(),
    )
