"""The job that scores the paper's method, its ablations and its baselines on a test set."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.linking import baselines, metrics, topic_graph
from topicloom.linking.benchmark.relatedness import Relatedness
from topicloom.linking.benchmark.runs import Data, Matches, header, timed
from topicloom.linking.questions import Answer, Question
from topicloom.linking.scores import ModelScores, RunScores
from topicloom.linking.settings import MODELS, GraphSettings, TopicSettings
from topicloom.provenance import write_scores


def score_paper(run: dict[str, Any], corpus: Path, matchers: dict[str, Path], target: Path) -> None:
    data, graph = Data(corpus), GraphSettings(**run["graph"])
    train, test = data.questions("train"), data.questions("test")
    matches = {name: Matches.load(folder) for name, folder in matchers.items()}

    @cache
    def vectors() -> dict[str, np.ndarray]:
        return Relatedness(data, test, TopicSettings(**run["topics"])).as_set(run["seed"])

    def method(model: str, scores: list[np.ndarray]) -> Callable[[], list[Answer]]:
        match model:
            case "random":
                return partial(baselines.at_random, test, run["seed"])
            case "first_candidate":
                return partial(baselines.first_candidate, test)
            case "most_frequent":
                return partial(baselines.most_frequent, test, train)
            case "match":
                return partial(topic_graph.match_alone, test, scores, graph)
            case "topic":
                return partial(topic_graph.topic_alone, test, vectors(), graph)
            case "topic_graph":
                return partial(topic_graph.link, test, scores, vectors(), graph)
        return partial(topic_graph.best_scored, test, scores, graph.nil_below)

    # None of these models tells what kind of thing a NIL is, so they all say the commonest.
    kinds = Counter(kind for question in train for kind in question.span.nil_types)
    nil = Answer(None, max(kinds, key=kinds.__getitem__, default=""))
    found = {}
    for model in run["models"]:
        own = matches.get(MODELS[model] or "")
        answers, seconds = timed(method(model, own.scores(test, "test") if own else []))
        found[model] = scored(
            test,
            [answer if answer.id else nil for answer in answers],
            data,
            seconds=seconds + (own.seconds if own else 0),
            full_depth_seconds=own and own.full_depth_seconds,
            budget=own and own.budget,
        )
    hardware = next((own.hardware for own in matches.values()), "")
    write_scores(RunScores(**header(run, hardware), models=found), target)


def scored(test: list[Question], answers: list[Answer], data: Data, **more: Any) -> ModelScores:
    """Texts with ids such as SET/NAME are also counted set by set."""
    parts = defaultdict(list)
    for question, answer in zip(test, answers, strict=True):
        parts[question.passage.id.rpartition("/")[0].partition("/")[0]].append((question, answer))
    return ModelScores(
        test=metrics.evaluate(test, answers, data.entities),
        parts={name: metrics.links(part) for name, part in parts.items() if len(parts) > 1},
        **more,
    )
