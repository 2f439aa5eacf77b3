"""The job that trains and scores our linker, through the calls that users make."""

from pathlib import Path
from typing import Any

from topicloom.corpora.linking.store import load_split
from topicloom.linking import learning
from topicloom.linking.benchmark.runs import Data, header, timed
from topicloom.linking.benchmark.scoring import scored
from topicloom.linking.linker import Linker
from topicloom.linking.matchers.matcher import Matcher
from topicloom.linking.scores import ModelScores, RunScores
from topicloom.linking.settings import LinkerSettings
from topicloom.provenance import write_scores
from topicloom.training.devices import choose_device, describe_device


def score_ours(run: dict[str, Any], corpus: Path, matchers: dict[str, Path], target: Path) -> None:
    data, settings, device = (
        Data(corpus),
        LinkerSettings(**run["linker"]),
        choose_device(run["device"]),
    )
    train, dev, test = (load_split(corpus, split) for split in ("train", "dev", "test"))
    cascade = Linker.load(
        kb=data.entities.values(), device=run["device"], settings=settings
    ).cascade

    def measured(again: bool = False) -> ModelScores:
        linker, gpu = Linker(cascade), device.type != "cpu"
        cascade.index.forget()
        verdicts, cold = timed(lambda: linker.verdicts(test), gpu)
        # Only the default linker is timed again, with its entities prepared.
        seconds = timed(lambda: linker.verdicts(test), gpu)[1] if again else None
        answers = [verdict.answer for verdict in verdicts]
        doubted = sum(verdict.reviewed for verdict in verdicts) / len(verdicts)
        return scored(
            data.questions("test"),
            answers,
            data,
            seconds=cold,
            warm_seconds=seconds,
            doubted=doubted,
        )

    cascade.similarity.load()
    found = {}
    if "ours_unlabelled" in run["models"]:
        found["ours_unlabelled"] = measured()
    trained = [model for model in ("ours", "ours_cross") if model in run["models"]]
    held = learning.learn(cascade, train, dev, run["seed"]) if trained else None
    for model in trained:
        if model == "ours_cross":  # the paper's own matcher, as trained for its row
            cascade.cross_encoder = Matcher.load(matchers["bert"], device)
        if held:
            learning.calibrate(cascade, held)
        found[model] = measured(again=model == "ours")
    write_scores(RunScores(**header(run, describe_device(device)), models=found), target)
