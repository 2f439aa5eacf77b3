"""Made-up segmentation score files, of any size."""

import numpy as np

from topicloom.provenance import Provenance
from topicloom.segmentation import scores as s

UNTRAINED = {"no_boundaries", "random", "texttiling", "c99", "c99_count", "bayesseg", "graphseg"}


def table(title, models, pairs, measures=("pk", "f1"), missing=(), **more):
    columns = [
        s.Column(
            train=train,
            test=test,
            runs={
                model: f"{model}.{'none' if model in UNTRAINED else train}"
                for model in models
                if test not in missing and (model in UNTRAINED or train not in missing)
            },
        )
        for train, test in pairs
    ]
    return s.PlannedTable(title=title, models=models, columns=columns, measures=measures, **more)


def made_up_scores(random, documents, skill):
    gold = random.integers(2, 10, documents)
    hits = random.binomial(gold, skill)
    probes = random.integers(30, 200, documents)
    errors = random.binomial(probes, np.clip(random.normal(0.55 - skill / 2, 0.1, documents), 0, 1))
    kept = [at for at in (0, 9, 21, 40, 47) if at == 0 or random.random() < skill]
    return s.TestScores(
        windows=s.Windows(probes=probes.tolist(), pk=errors.tolist(), windowdiff=errors.tolist()),
        boundaries=s.Boundaries(
            gold=gold.tolist(),
            predicted=(hits + random.integers(0, 5, documents)).tolist(),
            hits=hits.tolist(),
        ),
        topics=s.Topics(
            segments=gold.tolist(), hits=hits.tolist(), average_precision=(0.9 * hits).tolist()
        ),
        example=s.Example(
            units=60,
            gold=[0, 9, 21, 40, 47],
            predicted=sorted({*kept, *random.integers(1, 60, 3).tolist()}),
        ),
    )


def write_scores(
    folder, tables, *, seeds=(0,), documents=20, corpora=None, models=None, preset="cpu"
):
    """Write the plan of `tables`, and every file that it names. The first column is timed."""
    random = np.random.default_rng(0)

    def save(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content.model_dump_json(), encoding="utf-8")

    columns = [column for planned in tables.values() for column in planned.columns]
    plan = s.Plan(
        preset=preset,
        description="Made-up scores.",
        seeds=seeds,
        tables=tables,
        models={
            name: s.PlannedModel(
                label=name.title(), architecture=name, paper="", supervised=name not in UNTRAINED
            )
            for planned in tables.values()
            for name in planned.models
        }
        | (models or {}),
        corpora={
            name: s.PlannedCorpus(label=name.title(), language="en", licence="CC0")
            for column in columns
            for name in (column.train, column.test)
        }
        | (corpora or {}),
    )
    save("plan.json", plan)
    for name in plan.corpora:
        statistics = s.CorpusStatistics(
            corpus=name,
            documents={"train": 1200, "test": documents},
            overlapping=3,
            units=54321,
            segments=4321,
            segment_length=(12.57, 9.1),
            segments_per_document=(3.5, 1.2),
        )
        save(f"corpora/{name}.json", statistics)
    for run in dict.fromkeys(run for column in columns for run in column.runs.values()):
        model, train = run.split(".")
        tests = dict.fromkeys(column.test for column in columns if run in column.runs.values())
        skill = random.uniform(0.05, 0.3) if train == "none" else random.uniform(0.35, 0.55)
        for seed in seeds:
            made = Provenance(preset=preset, seed=seed, commit="abc1234", hardware="Toy CPU")
            curve = [(50 * i, 25 + 20 / i + random.normal()) for i in range(1, 9)]
            training = s.Training(
                documents=1197, parameters=345678, steps=400, threshold=0.35, dev_curve=curve
            )
            scores = s.RunScores(
                provenance=made,
                model=model,
                train=train,
                convention="koshorek",
                training=None if train == "none" else training,
                tests={test: made_up_scores(random, documents, skill) for test in tests},
            )
            save(f"runs/{run}.{seed}.json", scores)
        if run in columns[0].runs.values():
            timing = s.Timing(
                provenance=made,
                model=model,
                train=train,
                corpus=columns[0].test,
                documents=documents,
                units=60 * documents,
                seconds=documents * 10 ** random.uniform(*(-5, -1) if train == "none" else (-2, 0)),
            )
            save(f"timings/{run}.json", timing)
    return folder
