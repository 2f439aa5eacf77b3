# Entity linking: the paper's method with its baselines, ablations and sweeps, and our linker.

from topicloom.linking.settings import MODELS as LINKING_MODELS

LINKING = CONFIG.linking
LINKING_OUT = f"{OUT}/linking"
LINKING_SCORES = f"{OUT}/scores/linking"
KB_MB = 10_000  # of memory for each gigabyte of a knowledge base and its texts


wildcard_constraints:
    linked=one_of(LINKING.corpora),
    matcher=one_of(sorted({*filter(None, LINKING_MODELS.values())})),
    seed=r"\d+",


def linking_root(corpus):
    settings = LINKING.corpora[corpus]
    if settings.path:
        return [os.path.expanduser(settings.path)]
    return [source_folder(settings.source)] if settings.source else []


def linking_available(corpus):
    return LINKING.corpora[corpus].format == "sample" or bool(linking_root(corpus))


def linking_models(corpus, family):
    models = LINKING.corpora[corpus].models
    return [model for model in models if model.startswith("ours") == (family == "ours")]


def linking_matchers(corpus, family):
    return sorted({LINKING_MODELS[model] for model in linking_models(corpus, family)} - {None})


def matcher_corpus(corpus):
    return LINKING.corpora[corpus].matchers_from or corpus


def matcher_folder(corpus, matcher, seed):
    return f"{LINKING_OUT}/matchers/{matcher_corpus(corpus)}/{matcher}.{seed}"


def matcher_encoder(corpus):
    own = matcher_corpus(corpus)
    return LINKING.matcher_for(own).encoders[LINKING.corpora[own].language]


def linking_run(script, corpus, seed, *blocks):
    """A job's names for its score file, the blocks of settings that it reads, and its code."""
    settings = LINKING.corpora[corpus]
    own = LINKING.model_copy(update={"topics": LINKING.topics_for(corpus)})
    return {
        "preset": PRESET,
        "seed": int(seed),
        "corpus": corpus,
        "label": settings.label or corpus,
        "stands_in_for": settings.stands_in_for,
        "code": code(script, "topicloom.linking.scores"),
    } | {block: getattr(own, block).model_dump() for block in blocks}


def matcher_run(w):
    unused = {"encoders"} | (
        {"layers", "freeze_embeddings", "training"}
        if w.matcher.startswith("text_")
        else {"recurrent_size", "recurrent_training"}
    )
    own, sweeps = w.matcher == "bert", [c for c in LINKING.run if LINKING.corpora[c].sweeps]
    read_on_dev = {*map(matcher_corpus, sweeps), *filter(linking_quotable, LINKING.run)}
    return {
        "name": w.matcher,
        "encoder": matcher_encoder(w.linked),
        "settings": LINKING.matcher_for(w.linked).model_dump(exclude=unused),
        "device": CONFIG.device,
        "seed": int(w.seed),
        "dev": own and w.linked in read_on_dev,
        "sample": LINKING.full_depth_mentions * (own and not linking_quotable(w.linked)),
        "code": code("linking_match.py"),
    }


def matcher_training(w):
    settings = LINKING.matcher_for(w.linked)
    return settings.recurrent_training if w.matcher.startswith("text_") else settings.training


def matching_minutes(wildcards, input, attempt):
    """Each text is read with several descriptions, in training and again in the test."""
    training = training_minutes(matcher_training, of=["corpus"])(wildcards, input, attempt)
    return 2 * training + need(0, 500 if GPU else 5000, of=["corpus"])(wildcards, input, attempt)


def is_sample(w):
    return linking_quotable(w.linked)


def linking_quotable(corpus):
    return LINKING.corpora[corpus].format == "sample"


def linking_scores(corpus):
    files = [
        f"runs/{corpus}.{family}.{seed}.json"
        for family in ("paper", "ours")
        for seed in CONFIG.seeds
        if linking_models(corpus, family)
    ]
    files += [f"sweeps/{corpus}.json"] * LINKING.corpora[corpus].sweeps
    return files + [f"cases/{corpus}.json"] * linking_quotable(corpus)


if "linking" in tracks_to_run():
    linked = [corpus for corpus in LINKING.run if linking_available(corpus)]
    files = ["plan.json", *(file for corpus in linked for file in linking_scores(corpus))]
    files += ["scale.json"] * bool(LINKING.scale_entities)
    SCORES[PRESET, "linking"] = [f"{LINKING_SCORES}/{file}" for file in files]
    DOWNLOADS.update(pretrained(LINKING.linker.encoder))
    for corpus in linked:
        DOWNLOADS.update(linking_root(corpus), linking_root(matcher_corpus(corpus)))
        if any(map(LINKING_MODELS.get, LINKING.corpora[corpus].models)):
            DOWNLOADS.update(pretrained(matcher_encoder(corpus)))


rule plan_linking:
    output:
        f"{LINKING_SCORES}/plan.json",
    log:
        f"{OUT}/logs/linking/plan.log",
    localrule: True
    params:
        plan={
            "preset": PRESET,
            "description": LINKING.description,
            "corpora": {name: LINKING.corpora[name].label or name for name in LINKING.run},
            "missing": [name for name in LINKING.run if not linking_available(name)],
            "files": [
                os.path.relpath(file, LINKING_SCORES)
                for file in SCORES.get((PRESET, "linking"), [])
            ],
        },
    script:
        "../scripts/linking_plan.py"


rule prepare_linking:
    input:
        lambda w: linking_root(w.linked),
    output:
        directory(f"{LINKING_OUT}/corpora/{{linked}}"),
    log:
        f"{OUT}/logs/linking/prepare/{{linked}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/prepare/{{linked}}.tsv"
    group:
        bundle("prepare_linking")
    threads: 1
    resources:
        mem_mb=need(1000, per_gb=KB_MB),
        runtime=need(2, per_gb=30),
    params:
        format=lambda w: LINKING.corpora[w.linked].format,
        hide=lambda w: LINKING.corpora[w.linked].hide,
        files=lambda w: LINKING.corpora[w.linked].path and listing(*linking_root(w.linked)),
        code=lambda w: code("linking_prepare.py"),
    script:
        "../scripts/linking_prepare.py"


rule train_matcher:
    input:
        corpus=f"{LINKING_OUT}/corpora/{{linked}}",
        encoder=lambda w: pretrained(matcher_encoder(w.linked)),
    output:
        directory(f"{LINKING_OUT}/matchers/{{linked}}/{{matcher}}.{{seed}}"),
    log:
        f"{OUT}/logs/linking/match/{{linked}}.{{matcher}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/match/{{linked}}.{{matcher}}.{{seed}}.tsv"
    group:
        bundle("train_matcher", is_sample)
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB, per_gb=KB_MB, of=["corpus"]),
        runtime=matching_minutes,
    params:
        run=matcher_run,
        # Not an output, which Snakemake would delete when the job is killed.
        checkpoint=f"{LINKING_OUT}/checkpoints/{{linked}}.{{matcher}}.{{seed}}.pt",
    script:
        "../scripts/linking_match.py"


rule score_paper_linking:
    input:
        corpus=f"{LINKING_OUT}/corpora/{{linked}}",
        matchers=lambda w: [
            matcher_folder(w.linked, name, w.seed) for name in linking_matchers(w.linked, "paper")
        ],
    output:
        f"{LINKING_SCORES}/runs/{{linked}}.paper.{{seed}}.json",
    log:
        f"{OUT}/logs/linking/score/{{linked}}.paper.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/score/{{linked}}.paper.{{seed}}.tsv"
    threads: 1
    resources:
        mem_mb=need(1000, per_gb=KB_MB, of=["corpus"]),
        runtime=need(3, per_gb=1000, of=["corpus"]),
    params:
        run=lambda w: linking_run("linking_paper.py", w.linked, w.seed, "topics", "graph")
        | {"models": linking_models(w.linked, "paper")},
    script:
        "../scripts/linking_paper.py"


rule score_our_linker:
    input:
        corpus=f"{LINKING_OUT}/corpora/{{linked}}",
        matchers=lambda w: [
            matcher_folder(w.linked, name, w.seed) for name in linking_matchers(w.linked, "ours")
        ],
        encoder=pretrained(LINKING.linker.encoder),
    output:
        f"{LINKING_SCORES}/runs/{{linked}}.ours.{{seed}}.json",
    log:
        f"{OUT}/logs/linking/score/{{linked}}.ours.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/score/{{linked}}.ours.{{seed}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB, per_gb=KB_MB, of=["corpus"]),
        runtime=need(10, per_gb=2000, of=["corpus"]),
    params:
        run=lambda w: linking_run("linking_ours.py", w.linked, w.seed, "linker")
        | {"models": linking_models(w.linked, "ours"), "device": CONFIG.device},
    script:
        "../scripts/linking_ours.py"


rule sweep_linking:
    input:
        corpus=f"{LINKING_OUT}/corpora/{{linked}}",
        matcher=lambda w: matcher_folder(w.linked, "bert", CONFIG.seeds[0]),
    output:
        f"{LINKING_SCORES}/sweeps/{{linked}}.json",
    log:
        f"{OUT}/logs/linking/sweep/{{linked}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/sweep/{{linked}}.tsv"
    threads: 1
    resources:
        mem_mb=need(1000, per_gb=KB_MB, of=["corpus"]),
        runtime=need(10, per_gb=5000, of=["corpus"]),
    params:
        run=lambda w: linking_run(
            "linking_sweeps.py", w.linked, CONFIG.seeds[0], "topics", "graph", "sweeps"
        ),
    script:
        "../scripts/linking_sweeps.py"


rule find_linking_cases:
    input:
        corpus=f"{LINKING_OUT}/corpora/{{linked}}",
        matcher=lambda w: matcher_folder(w.linked, "bert", CONFIG.seeds[0]),
    output:
        f"{LINKING_SCORES}/cases/{{linked}}.json",
    log:
        f"{OUT}/logs/linking/cases/{{linked}}.log",
    benchmark:
        f"{OUT}/benchmarks/linking/cases/{{linked}}.tsv"
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=need(3),
    params:
        run=lambda w: linking_run("linking_cases.py", w.linked, CONFIG.seeds[0], "topics", "graph"),
    script:
        "../scripts/linking_cases.py"


rule time_linker_start:
    input:
        pretrained(LINKING.linker.encoder),
    output:
        f"{LINKING_SCORES}/scale.json",
    log:
        f"{OUT}/logs/linking/scale.log",
    benchmark:
        f"{OUT}/benchmarks/linking/scale.tsv"
    threads: 1
    resources:
        mem_mb=need(2000 + LINKING.scale_entities / 200),
        runtime=need(3 + LINKING.scale_entities / 50_000),
    params:
        run=lambda w: {
            "preset": PRESET,
            "seed": CONFIG.seeds[0],
            "entities": LINKING.scale_entities,
            "linker": LINKING.linker.model_dump(),
            "code": code("linking_scale.py", "topicloom.linking.linker"),
        },
    script:
        "../scripts/linking_scale.py"
