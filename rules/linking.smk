# Entity linking: the paper's method with its baselines, ablations and sweeps, and our linker.

from topicloom.linking.settings import MODELS as LINKING_MODELS
from topicloom.linking.settings import WITH_TOPICS

LINKING_SCORES = f"{OUT}/scores/linking"


wildcard_constraints:
    matcher=one_of(sorted({*filter(None, LINKING_MODELS.values())})),
    seed=r"\d+",


def linking_available(corpus):
    return LINKING.corpora[corpus].format == "sample" or bool(linking_root(corpus))


def linking_models(corpus, family):
    models = LINKING.corpora[corpus].models
    return [model for model in models if model.startswith("ours") == (family == "ours")]


def linking_matchers(corpus, family):
    return sorted({LINKING_MODELS[model] for model in linking_models(corpus, family)} - {None})


def matcher_folder(corpus, matcher, seed):
    return f"{LINKING_OUT}/matchers/{matcher_corpus(corpus)}/{matcher}.{seed}"


def match_shards(corpus, matcher, seed):
    return linking_shards("matches", matcher_corpus(corpus), f".{matcher}.{seed}")


def topic_inputs(corpus, seed):
    topics = f"{LINKING_OUT}/topics/{corpus}.{seed}"
    return {"keywords": linking_shards("keywords", corpus), "topics": [topics]}


def paper_matches(w):
    names = linking_matchers(w.linked, "paper")
    return {name: match_shards(w.linked, name, w.seed) for name in names}


def paper_topics(w):
    read = bool(WITH_TOPICS & {*LINKING.corpora[w.linked].models})
    return {name: files * read for name, files in topic_inputs(w.linked, w.seed).items()}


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


def sweep_run(w, script):
    return linking_run(script, w.linked, CONFIG.seeds[0], "topics", "graph", "sweeps")


def matcher_run(w):
    unused = {"encoders"} | (
        {"layers", "freeze_embeddings", "training"}
        if w.matcher.startswith("text_")
        else {"recurrent_size", "recurrent_training"}
    )
    return {
        "name": w.matcher,
        "encoder": matcher_encoder(w.linked),
        "settings": LINKING.matcher_for(w.linked).model_dump(exclude=unused),
        "device": CONFIG.device,
        "seed": int(w.seed),
        "code": code("linking_train.py"),
    }


def matching_run(w):
    own, sweeps = w.matcher == "bert", [c for c in LINKING.run if LINKING.corpora[c].sweeps]
    read_on_dev = {*map(matcher_corpus, sweeps), *filter(linking_quotable, LINKING.run)}
    return {
        "device": CONFIG.device,
        "shard": linking_shard(w),
        "dev": own and w.linked in read_on_dev and int(w.seed) == CONFIG.seeds[0],
        "sample": LINKING.full_depth_mentions * (own and not linking_quotable(w.linked)),
        "code": code("linking_match.py"),
    }


def our_run(w, script):
    return {
        "models": linking_models(w.linked, "ours"),
        "linker": LINKING.linker.model_dump(),
        "device": CONFIG.device,
        "seed": int(w.seed),
        "code": code(script),
    }


def learns_from_labels(w):
    return linking_models(w.linked, "ours") != ["ours_unlabelled"]


def matcher_training(w):
    settings = LINKING.matcher_for(w.linked)
    return settings.recurrent_training if w.matcher.startswith("text_") else settings.training


def matcher_minutes(wildcards, input, attempt):
    """Each text is read with several descriptions, and once before training to size the pairs."""
    training = training_minutes(matcher_training, of=["corpus"])(wildcards, input, attempt)
    return 2 * training + need(0, 30, of=["corpus"])(wildcards, input, attempt)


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
        f"{LINKING_LOGS}/plan.log",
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


rule fit_topics:
    input:
        corpus=linking_corpus(),
        keywords=lambda w: linking_shards("keywords", w.linked),
    output:
        directory(f"{LINKING_OUT}/topics/{{linked}}.{{seed}}"),
    log:
        f"{LINKING_LOGS}/topics/{{linked}}.{{seed}}.log",
    benchmark:
        f"{LINKING_TIMES}/topics/{{linked}}.{{seed}}.tsv"
    group:
        bundle("fit_topics", is_unshared)
    threads: 1
    resources:
        mem_mb=need(1500),
        runtime=need(3, lambda w: 15 * LINKING.topics_for(w.linked).passes, of=["corpus"]),
    params:
        run=lambda w: {"topics": LINKING.topics_for(w.linked).model_dump(), "seed": int(w.seed)},
        code=lambda w: code("linking_topics.py"),
    script:
        "../scripts/linking_topics.py"


rule train_matcher:
    input:
        corpus=linking_corpus(),
        tokens=lambda w: linking_shards("tokens", w.linked),
        encoder=lambda w: pretrained(matcher_encoder(w.linked)),
    output:
        directory(f"{LINKING_OUT}/matchers/{{linked}}/{{matcher}}.{{seed}}"),
    log:
        f"{LINKING_LOGS}/train/{{linked}}.{{matcher}}.{{seed}}.log",
    benchmark:
        f"{LINKING_TIMES}/train/{{linked}}.{{matcher}}.{{seed}}.tsv"
    group:
        bundle("train_matcher", is_sample)
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(5000 + CUDA_MB, 1000, of=["corpus"]),
        runtime=matcher_minutes,
    params:
        run=matcher_run,
        # Not an output, which Snakemake would delete when the job is killed.
        checkpoint=f"{LINKING_OUT}/checkpoints/{{linked}}.{{matcher}}.{{seed}}.pt",
    script:
        "../scripts/linking_train.py"


rule match_candidates:
    input:
        corpus=linking_corpus(),
        tokens=lambda w: linking_shards("tokens", w.linked),
        encoder=lambda w: pretrained(matcher_encoder(w.linked)),
        matcher=f"{LINKING_OUT}/matchers/{{linked}}/{{matcher}}.{{seed}}",
    output:
        directory(f"{LINKING_OUT}/matches/{{linked}}.{{matcher}}.{{seed}}.{{shard}}"),
    log:
        f"{LINKING_LOGS}/match/{{linked}}.{{matcher}}.{{seed}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/match/{{linked}}.{{matcher}}.{{seed}}.{{shard}}.tsv"
    group:
        bundle("match_candidates", is_sample)
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB),
        runtime=shared_minutes(5, 500 if GPU else 5000),
    params:
        run=matching_run,
    script:
        "../scripts/linking_match.py"


rule score_paper_linking:
    input:
        unpack(paper_topics),
        corpus=linking_corpus(),
        matches=lambda w: flat(paper_matches(w)),
    output:
        f"{LINKING_SCORES}/runs/{{linked}}.paper.{{seed}}.json",
    log:
        f"{LINKING_LOGS}/score/{{linked}}.paper.{{seed}}.log",
    benchmark:
        f"{LINKING_TIMES}/score/{{linked}}.paper.{{seed}}.tsv"
    group:
        bundle("score_paper_linking", is_unshared)
    threads: 1
    resources:
        mem_mb=need(1500),
        runtime=need(3, 60, of=["corpus"]),
    params:
        run=lambda w: linking_run("linking_paper.py", w.linked, w.seed, "topics", "graph")
        | {"models": linking_models(w.linked, "paper")},
        matches=paper_matches,
    script:
        "../scripts/linking_paper.py"


rule train_our_linker:
    input:
        corpus=linking_corpus(),
        keywords=lambda w: linking_shards("keywords", w.linked) * learns_from_labels(w),
        matchers=lambda w: [
            matcher_folder(w.linked, name, w.seed) for name in linking_matchers(w.linked, "ours")
        ],
        encoder=pretrained(LINKING.linker.encoder),
    output:
        directory(f"{LINKING_OUT}/ours/{{linked}}.{{seed}}"),
    log:
        f"{LINKING_LOGS}/train/{{linked}}.ours.{{seed}}.log",
    benchmark:
        f"{LINKING_TIMES}/train/{{linked}}.ours.{{seed}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB, 200_000, of=["corpus"], files="train.jsonl"),
        runtime=need(15, 300, of=["corpus"]),
    params:
        run=lambda w: our_run(w, "linking_learn.py"),
    script:
        "../scripts/linking_learn.py"


rule link_texts:
    input:
        corpus=linking_corpus(),
        trained=f"{LINKING_OUT}/ours/{{linked}}.{{seed}}",
        encoder=pretrained(LINKING.linker.encoder),
    output:
        directory(f"{LINKING_OUT}/answers/{{linked}}.{{seed}}.{{shard}}"),
    log:
        f"{LINKING_LOGS}/link/{{linked}}.{{seed}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/link/{{linked}}.{{seed}}.{{shard}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB, 200_000, of=["corpus"], files="train.jsonl"),
        runtime=shared_minutes(15, 1000),
    params:
        run=lambda w: our_run(w, "linking_answer.py") | {"shard": linking_shard(w)},
    script:
        "../scripts/linking_answer.py"


rule score_our_linker:
    input:
        corpus=linking_corpus(),
        answers=lambda w: linking_shards("answers", w.linked, f".{w.seed}"),
    output:
        f"{LINKING_SCORES}/runs/{{linked}}.ours.{{seed}}.json",
    log:
        f"{LINKING_LOGS}/score/{{linked}}.ours.{{seed}}.log",
    benchmark:
        f"{LINKING_TIMES}/score/{{linked}}.ours.{{seed}}.tsv"
    group:
        bundle("score_our_linker")
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=need(2, 10, of=["corpus"]),
    params:
        run=lambda w: linking_run("linking_ours.py", w.linked, w.seed),
    script:
        "../scripts/linking_ours.py"


rule sweep_linking:
    input:
        corpus=linking_corpus(),
        keywords=lambda w: linking_shards("keywords", w.linked),
        matches=lambda w: match_shards(w.linked, "bert", CONFIG.seeds[0]),
    output:
        f"{LINKING_OUT}/sweeps/{{linked}}.{{shard}}",
    log:
        f"{LINKING_LOGS}/sweep/{{linked}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/sweep/{{linked}}.{{shard}}.tsv"
    threads: 1
    resources:
        mem_mb=need(2000),
        runtime=shared_minutes(10, 5000),
    params:
        run=lambda w: sweep_run(w, "linking_sweep.py") | {"shard": linking_shard(w)},
    script:
        "../scripts/linking_sweep.py"


rule join_sweeps:
    input:
        lambda w: linking_shards("sweeps", w.linked),
    output:
        f"{LINKING_SCORES}/sweeps/{{linked}}.json",
    log:
        f"{LINKING_LOGS}/sweep/{{linked}}.log",
    benchmark:
        f"{LINKING_TIMES}/sweep/{{linked}}.tsv"
    group:
        bundle("join_sweeps")
    threads: 1
    resources:
        mem_mb=need(500),
        runtime=need(2),
    params:
        run=lambda w: sweep_run(w, "linking_sweeps.py"),
    script:
        "../scripts/linking_sweeps.py"


rule find_linking_cases:
    input:
        unpack(lambda w: topic_inputs(w.linked, CONFIG.seeds[0])),
        corpus=linking_corpus(),
        matches=lambda w: match_shards(w.linked, "bert", CONFIG.seeds[0]),
    output:
        f"{LINKING_SCORES}/cases/{{linked}}.json",
    log:
        f"{LINKING_LOGS}/cases/{{linked}}.log",
    benchmark:
        f"{LINKING_TIMES}/cases/{{linked}}.tsv"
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
        f"{LINKING_LOGS}/scale.log",
    benchmark:
        f"{LINKING_TIMES}/scale.tsv"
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
