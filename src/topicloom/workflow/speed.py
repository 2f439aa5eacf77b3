"""The jobs of the training benchmark: a family of models under each loop, and the table."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from pydantic import BaseModel
from tabulate import tabulate

from topicloom.integrity import reading
from topicloom.outputs import staged
from topicloom.provenance import Provenance, provenance, write_scores
from topicloom.segmentation.fitting import SegmentationTask
from topicloom.training.devices import describe_device
from topicloom.training.speed import Contestant, Lap, timed_training
from topicloom.workflow.training import Shards, open_run


class Race(BaseModel):
    provenance: Provenance
    steps: int
    plain: Lap
    ours: Lap


def segmenter(
    run: dict[str, Any], corpus: Path, overlap: Path, features: Shards, plain: bool
) -> Contestant:
    settings, encoders, train, dev = open_run(run, corpus, overlap, features)
    task = SegmentationTask.begin(
        run["architecture"], settings, encoders, train, dev, run["device"], run["seed"]
    )
    if plain:
        task.token_groups = 1  # every unit as long as the batch's longest
    return Contestant(task.model.network, task, settings.training, task.model.device)


def matcher(run: dict[str, Any], corpus: Path, tokens: Sequence[Path]) -> Contestant:
    from topicloom.linking.benchmark.data import Data
    from topicloom.linking.benchmark.matching import new_matcher
    from topicloom.linking.matchers.matcher import Matching

    data, own, rng = Data(corpus), new_matcher(run), np.random.default_rng(run["seed"])
    task = Matching(own, data.questions("train"), data.questions("dev"), data.tokens(tokens), rng)
    return Contestant(own.model, task, own.settings.training, own.device)


def summariser(run: dict[str, Any], corpus: Path, stages: Mapping[str, Any]) -> Contestant:
    from topicloom.summarization.experiments.training import open_system
    from topicloom.summarization.fitting import SummaryTask

    model, train, dev, fitting = open_system(run, corpus, stages)
    task = SummaryTask(model.network, train, dev, fitting, model.device)
    task.unlock()
    return Contestant(model.network, task, fitting.training, model.device, task.paces)


def race(enter: Callable[[bool], Contestant], names: dict[str, Any], target: Path) -> None:
    """`enter(plain)` gives the same new model each time. `names` has the preset, seed and steps."""
    laps, steps, seed = {}, names["steps"], names["seed"]
    for name, plain in (("plain", True), ("ours", False)):
        contestant = enter(plain)
        laps[name] = timed_training(contestant, plain, steps, seed)
    source = provenance(names["preset"], seed, describe_device(contestant.device))
    write_scores(Race(provenance=source, steps=steps, **laps), target)


def write_table(rows: Sequence[dict[str, Any]], target: Path) -> None:
    """Each row has its family, model, corpus, dev measure, and a file for each seed."""
    lines, races = [], []
    for row in rows:
        races = [_read(Path(file)) for file in row["files"]]
        laps = [race.plain for race in races], [race.ours for race in races]
        plain, ours = (mean(lap.tokens_per_second for lap in own) for own in laps)
        names = [row[key] for key in ("family", "model", "corpus")]
        speeds = [f"{plain:,.0f}", f"{ours:,.0f}", f"{ours / plain:.2f}"]
        lines.append([*names, *speeds, row["measure"], *map(_scores, laps)])
    heads = ["Family", "Model", "Corpus", "Plain, tokens/s", "Ours, tokens/s", "Speed-up"]
    heads += ["Dev measure", "Plain", "Ours"]
    source = races[0].provenance
    caption = (
        f"Preset {source.preset}, on {source.hardware}. {races[0].steps} steps under each loop, "
        f"the first fifth untimed. Means over {len(races)} seed(s), and the range of the scores."
    )
    with staged(target) as draft:
        table = tabulate(lines, heads, "github", disable_numparse=True)
        draft.write_text(f"# Training speed\n\n{caption}\n\n{table}\n", "utf-8")


def _read(file: Path) -> Race:
    with reading(file):
        return Race.model_validate_json(file.read_bytes())


def _scores(laps: list[Lap]) -> str:
    scores = [abs(lap.dev_score) for lap in laps]  # errors and losses are kept negated
    return f"{mean(scores):.3g} ({min(scores):.3g} to {max(scores):.3g})"
