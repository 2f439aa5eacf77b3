"""The job that scores the paper's method, its ablations and its baselines on a test set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.linking import baselines, metrics, topic_graph
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.matches import Matches
from topicloom.linking.benchmark.relatedness import Relatedness
from topicloom.linking.benchmark.runs import header, timed
from topicloom.linking.questions import Answer, Question
from topicloom.linking.scores import Counts, ModelScores, RunScores
from topicloom.linking.settings import MODELS, GraphSettings
from topicloom.provenance import write_scores


class Scorer:
    """Texts with ids such as SET/NAME are also counted set by set."""

    def __init__(self, data: Data) -> None:
        self.tally = metrics.Tally(data.entities)
        self.parts = defaultdict[str, Counts](Counts.zero)

    def add(self, questions: Sequence[Question], answers: Sequence[Answer]) -> None:
        self.tally.add(questions, answers)
        parts = defaultdict(list)
        for marked in zip(questions, answers, strict=True):
            parts[marked[0].passage.id.rpartition("/")[0].partition("/")[0]].append(marked)
        for name, part in parts.items():
            self.parts[name] += metrics.links(part)

    def scores(self, **more: Any) -> ModelScores:
        parts = dict(self.parts) if len(self.parts) > 1 else {}
        return ModelScores(test=self.tally.evaluation(), parts=parts, **more)


def score_paper(
    run: dict[str, Any],
    corpus: Path,
    gists: Sequence[Path],
    topics: Path | None,
    matched: Mapping[str, Sequence[Path]],
    target: Path,
) -> None:
    data, graph = Data(corpus), GraphSettings(**run["graph"])
    train, rng = data.questions("train"), np.random.default_rng(run["seed"])
    matches = {name: Matches(shards) for name, shards in matched.items()}
    readers = {name: own.reader("test") for name, own in matches.items()}
    related = topics and Relatedness.load(topics, data.gists(gists), run["topics"]["keywords"])
    seconds = dict.fromkeys(run["models"], 0.0)
    most_frequent, seconds["most_frequent"] = timed(lambda: baselines.most_frequent(train))

    def method(
        model: str, test: list[Question], scores: list[np.ndarray], vectors: topic_graph.Vectors
    ) -> Callable[[], list[Answer]]:
        match model:
            case "random":
                return partial(baselines.at_random, test, rng)
            case "first_candidate":
                return partial(baselines.first_candidate, test)
            case "most_frequent":
                return partial(most_frequent, test)
            case "match":
                return partial(topic_graph.match_alone, test, scores, graph)
            case "topic":
                return partial(topic_graph.topic_alone, test, vectors, graph)
            case "topic_graph":
                return partial(topic_graph.link, test, scores, vectors, graph)
        return partial(topic_graph.best_scored, test, scores, graph.nil_below)

    # None of these models tells what kind of thing a NIL is, so they all say the commonest.
    kinds = Counter(kind for question in train for kind in question.span.nil_types)
    nil = Answer(None, max(kinds, key=kinds.__getitem__, default=""))
    scorers = {model: Scorer(data) for model in run["models"]}
    for test in data.batches("test"):
        scores = {name: read(test) for name, read in readers.items()}
        vectors = related.vectors(test) if related else {}
        for model, scorer in scorers.items():
            answers, taken = timed(
                method(model, test, scores.get(MODELS[model] or "", []), vectors)
            )
            scorer.add(test, [answer if answer.id else nil for answer in answers])
            seconds[model] += taken

    found = {}
    for model, scorer in scorers.items():
        own = matches.get(MODELS[model] or "")
        found[model] = scorer.scores(
            seconds=round(seconds[model] + (own.seconds if own else 0), 3),
            full_depth_seconds=own and own.full_depth_seconds,
            budget=own and own.budget,
        )
    hardware = next((own.hardware for own in matches.values()), "")
    write_scores(RunScores(**header(run, hardware), models=found), target)
