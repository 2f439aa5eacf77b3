# Topic segmentation: train, predict and score. A run is MODEL.TRAINING_CORPUS.

from topicloom.segmentation.own.folders import SHIPPED
from topicloom.segmentation.own.settings import AccurateSettings
from topicloom.segmentation.registry import ARCHITECTURES, NEURAL_MODEL

RUNS, PLAN = PLANNER.runs, PLANNER.plan
SEGMENTATION = f"{OUT}/segmentation"
SEGMENTATION_SCORES = f"{OUT}/scores/segmentation"
TIMING = CONFIG.segmentation.timing
UNSHARDED = "unsharded"  # a network loads once for all such test sets
SLOW_BASELINES = ("accurate", "chen", "graphseg")


wildcard_constraints:
    run=one_of(RUNS),
    seed=r"\d+",
    tests=rf"{UNSHARDED}|(?:{one_of(CONFIG.corpora)})\.\d+",


def run_encoders(name):
    run = RUNS[name]
    return {role: PLANNER.encoder_id(own, run.train) for role, own in run.recipe.encoders.items()}


def shipped_downloads(architecture):
    return pretrained(AccurateSettings().encoder) if architecture == "accurate" else []


def shipped_digest():
    """For params: a config.json lists the digests of its weights, and `accurate` uses both."""
    configs = [(folder / "config.json").read_bytes() for folder in SHIPPED.values()]
    return hashlib.sha256(b"".join(configs)).hexdigest()[:16]


def run_encoder_files(w):
    files = [file for encoder in run_encoders(w.run).values() for file in encoder_files(encoder)]
    return files + shipped_downloads(RUNS[w.run].recipe.architecture)


def run_features(name, corpus, part, chosen):
    """For each of a network's inputs, the folders of the `chosen` shards."""
    encoders = run_encoders(name) if RUNS[name].recipe.trained else {}
    return {
        role: [features(encoder, corpus, part, shard) for shard in chosen]
        for role, encoder in encoders.items()
    }


def training_features(w):
    corpus = RUNS[w.run].train
    return run_features(w.run, corpus, "fit", shards(corpus))


def run_training(w):
    return RUNS[w.run].recipe.settings.training


def predicted_together(name):
    run = RUNS[name]
    return [test for test in run.tests if run.recipe.trained and len(shards(test)) == 1]


def tests_shard(w):
    """The corpora that a prediction job reads, and which shard of them."""
    if w.tests == UNSHARDED:
        return predicted_together(w.run), (0, 1)
    corpus, shard = w.tests.split(".")
    return [corpus], (int(shard), len(shards(corpus)))


def test_features(w):
    corpora, (shard, _) = tests_shard(w)
    return {prepared(test): run_features(w.run, test, "test", [shard]) for test in corpora}


def run_predictions(w):
    """For each prepared test set, the folders with its shards' predictions."""
    folder, together = f"{SEGMENTATION}/predictions/{w.run}.{w.seed}", predicted_together(w.run)
    return {
        prepared(test): [
            f"{folder}/{UNSHARDED}" if test in together else f"{folder}/{test}.{shard}"
            for shard in shards(test)
        ]
        for test in RUNS[w.run].tests
    }


def is_slow(w):
    return RUNS[w.run].recipe.architecture in SLOW_BASELINES


def predicts_quickly(w):
    corpora, (_, total) = tests_shard(w)
    return total == 1 and not (is_slow(w) and corpus_root(corpora[0]))


def run_gpu(w):
    return GPU * RUNS[w.run].recipe.trained


def run_model(name, seed):
    run = RUNS[name]
    if not run.recipe.trained:
        return []
    return [f"{SEGMENTATION}/models/{run.recipe.weights}.{run.train}.{seed}"]


@cache
def run_params(script, name, seed, device=CONFIG.device):
    """All that a job's result depends on, besides its input files."""
    recipe = RUNS[name].recipe
    shipped = recipe.architecture in SHIPPED
    classes = [ARCHITECTURES[recipe.architecture].path, *[NEURAL_MODEL] * recipe.trained]
    classes += [ENCODERS[CONFIG.encoders[own].kind] for own in recipe.encoders.values()]
    return {
        "architecture": recipe.architecture,
        "settings": recipe.settings.model_dump(),
        "encoders": {role: encoder_params(own) for role, own in run_encoders(name).items()},
        "device": device if recipe.trained else "cpu",
        "seed": int(seed),
        **({"weights": shipped_digest()} if shipped else {}),
        "code": code(script, *classes),
    }


def run_names(name, seed):
    run = RUNS[name]
    return {"preset": PRESET, "model": run.model, "train": run.train, "seed": int(seed)}


def run_card(name):
    corpus = PLAN.corpora[RUNS[name].train]
    return {"data": RUNS[name].train, "licence": corpus.licence, "credit": corpus.credit}


@cache
def scored_by_word(name):
    tables = [table for table in PLAN.tables.values() if "word_pk" in table.measures]
    columns = [column for table in tables for column in table.columns]
    return sorted({column.test for column in columns if name in column.runs.values()})


if "segmentation" in tracks_to_run():
    corpora = [name for name in PLAN.corpora if not PLANNER.missing(name)]
    SCORES[PRESET, "segmentation"] = [
        f"{SEGMENTATION_SCORES}/plan.json",
        *(f"{SEGMENTATION_SCORES}/corpora/{name}.json" for name in corpora),
        *(f"{SEGMENTATION_SCORES}/timings/{name}.json" for name in PLANNER.timed()),
        *(
            f"{SEGMENTATION_SCORES}/runs/{name}.{seed}.json"
            for name, run in RUNS.items()
            for seed in PLANNER.seeds(run)
            if run.tests
        ),
    ]
    for name in corpora:
        DOWNLOADS.update(root for own in (name, *held_out(name)) for root in corpus_root(own))
    for name in RUNS:
        DOWNLOADS.update(*map(encoder_downloads, run_encoders(name).values()))
        DOWNLOADS.update(shipped_downloads(RUNS[name].recipe.architecture))


rule train_segmenter:
    input:
        corpus=lambda w: prepared(RUNS[w.run].train),
        overlap=lambda w: overlap(RUNS[w.run].train),
        features=lambda w: flat(training_features(w)),
        encoders=run_encoder_files,
    output:
        directory(f"{SEGMENTATION}/models/{{run}}.{{seed}}"),
    log:
        f"{OUT}/logs/train/{{run}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train/{{run}}.{{seed}}.tsv"
    group:
        bundle("train_segmenter", lambda w: (run_training(w).max_steps or math.inf) <= 100)
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(2500 + CUDA_MB, per_gb=6000, of=["encoders"]),
        runtime=training_minutes(run_training, of=["corpus"]),
    params:
        run=lambda w: run_params("train_segmenter.py", w.run, w.seed) | {"card": run_card(w.run)},
        features=training_features,
        # Not an output, which Snakemake would delete when the job is killed.
        checkpoint=f"{SEGMENTATION}/checkpoints/{{run}}.{{seed}}.pt",
    script:
        "../scripts/train_segmenter.py"


rule predict_segments:
    input:
        corpora=lambda w: list(test_features(w)),
        model=lambda w: run_model(w.run, w.seed),
        features=lambda w: [folder for own in test_features(w).values() for folder in flat(own)],
        encoders=run_encoder_files,
    output:
        directory(f"{SEGMENTATION}/predictions/{{run}}.{{seed}}/{{tests}}"),
    log:
        f"{OUT}/logs/predict/{{run}}.{{seed}}/{{tests}}.log",
    benchmark:
        f"{OUT}/benchmarks/predict/{{run}}.{{seed}}/{{tests}}.tsv"
    group:
        bundle("predict_segments", predicts_quickly, run_gpu)
    threads: CONFIG.threads
    resources:
        gpu=run_gpu,
        mem_mb=need(lambda w: 2000 + CUDA_MB * run_gpu(w), per_gb=3000, of=["encoders"]),
        runtime=need(
            2,
            lambda w: (1000 if is_slow(w) else 200) / tests_shard(w)[1][1],
            ["corpora"],
            "test-*",
        ),
    params:
        run=lambda w: run_params("predict_segments.py", w.run, w.seed),
        tests=test_features,
        shard=lambda w: tests_shard(w)[1],
    script:
        "../scripts/predict_segments.py"


rule score_segments:
    input:
        corpora=lambda w: list(run_predictions(w)),
        predictions=lambda w: sorted(set(flat(run_predictions(w)))),
        model=lambda w: run_model(w.run, w.seed),
    output:
        f"{SEGMENTATION_SCORES}/runs/{{run}}.{{seed}}.json",
    log:
        f"{OUT}/logs/score/{{run}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/score/{{run}}.{{seed}}.tsv"
    group:
        bundle("score_segments")
    threads: 1
    resources:
        mem_mb=need(500, 1500, ["corpora"], "test-*"),
        runtime=need(2, 10, ["corpora"], "test-*"),
    params:
        run=lambda w: run_names(w.run, w.seed)
        | {"convention": CONFIG.segmentation.convention, "by_word": scored_by_word(w.run)},
        tests=run_predictions,
        code=lambda w: code("score_segments.py", "topicloom.segmentation.scores:RunScores"),
    script:
        "../scripts/score_segments.py"


rule time_segmenter:
    input:
        corpus=prepared(TIMING.corpus),
        model=lambda w: run_model(w.run, CONFIG.seeds[0]),
        encoders=run_encoder_files,
    output:
        f"{SEGMENTATION_SCORES}/timings/{{run}}.json",
    log:
        f"{OUT}/logs/time/{{run}}.log",
    benchmark:
        f"{OUT}/benchmarks/time/{{run}}.tsv"
    group:
        bundle("time_segmenter", lambda w: TIMING.documents <= 10)
    threads: 1
    resources:
        mem_mb=need(2000, per_gb=3000, of=["encoders"]),
        runtime=need(2, per_gb=3 * TIMING.documents, of=["encoders"]),
    params:
        run=lambda w: run_params("time_segmenter.py", w.run, CONFIG.seeds[0], "cpu"),
        names=lambda w: run_names(w.run, CONFIG.seeds[0]) | {"corpus": TIMING.corpus},
        documents=TIMING.documents,
    script:
        "../scripts/time_segmenter.py"


rule describe_corpus:
    input:
        corpus=prepared("{corpus}"),
        overlap=lambda w: [overlap(w.corpus)] if w.corpus in PLANNER.held_out else [],
    output:
        f"{SEGMENTATION_SCORES}/corpora/{{corpus}}.json",
    log:
        f"{OUT}/logs/describe/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/describe/{{corpus}}.tsv"
    group:
        bundle("describe_corpus")
    threads: 1
    resources:
        mem_mb=need(500, per_gb=20),
        runtime=need(2, per_gb=2),
    params:
        code=lambda w: code("describe_corpus.py"),
    script:
        "../scripts/describe_corpus.py"


rule write_plan:
    output:
        f"{SEGMENTATION_SCORES}/plan.json",
    log:
        f"{OUT}/logs/plan.log",
    localrule: True
    params:
        plan=lambda w: PLAN.model_dump_json(indent=1),
    script:
        "../scripts/write_plan.py"
