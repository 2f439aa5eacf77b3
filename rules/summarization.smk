# Dialogue summarisation: BART, its graph systems and their ablations, scored by ROUGE.

from topicloom.corpora.dialogues.outputs import PUBLISHED

TRAINED_SYSTEMS = [name for name in SUMMARIZATION.run if name in SUMMARIZATION.systems]
UNTRAINED = "none"  # in place of the corpus that a system was trained on
SYSTEM = "{system}.{trained}.{seed}"


wildcard_constraints:
    system=one_of([*SUMMARIZATION.systems, "lead3", "default"]),
    trained=one_of([*SUMMARIZATION.train, UNTRAINED]),


def summariser(system="{system}", trained="{trained}", seed="{seed}"):
    return f"{SUMMARY_OUT}/models/{system}.{trained}.{seed}"


def system_stages(system):
    """The stages that its graphs are made from."""
    if system not in SUMMARIZATION.systems:
        return []
    graphs = SUMMARIZATION.systems[system]
    triples = "triples" if graphs.coreference else "unresolved_triples"
    stages = {"discourse": "links", "action": triples, "topics": "topics"}
    return [stages[kind] for kind in graphs.kinds]


def triple_stages():
    used = {stage for system in TRAINED_SYSTEMS for stage in system_stages(system)}
    return sorted(used & {"triples", "unresolved_triples"})


def builds_on_bart(system):
    return bool(SUMMARIZATION.frozen and system_stages(system))


def system_fitting(w):
    return SUMMARIZATION.frozen if builds_on_bart(w.system) else SUMMARIZATION.fitting


def training_mb(w):
    """A CPU keeps the activations in the job's own memory, where a GPU has its own."""
    backward = not GPU and not builds_on_bart(w.system)
    return 4500 + CUDA_MB + 3 * system_fitting(w).training.batch_tokens * backward


def training_minutes_per_gb(w):
    return (600 if GPU else 15_000) * system_fitting(w).training.epochs


def training_run(w):
    graphs = {"graphs": SUMMARIZATION.systems[w.system].model_dump()}
    unused = set() if system_stages(w.system) else {"graph_width", "graph_heads", "graph_dropout"}
    source = SUMMARIZATION.corpora[w.trained].source
    return {
        "corpus": w.trained,
        "licence": SOURCES[source].licence if source else None,
        "model": SUMMARIZATION.model.model_dump(exclude=unused) | graphs,
        "fitting": system_fitting(w).model_dump(),
        "device": CONFIG.device,
        "seed": int(w.seed),
        "code": code("summaries_train.py"),
    }


def tested_on(system, trained):
    return [trained] if system in SUMMARIZATION.in_domain_only else SUMMARIZATION.test


def test_sets(w):
    """For each corpus: its folder, how many of its dialogues, and their stages."""
    whole = w.trained if w.system in SUMMARIZATION.whole_test else None
    return {
        corpus: (
            dialogues(corpus),
            None if corpus == whole else SUMMARIZATION.sample,
            stage_files(corpus, system_stages(w.system)),
        )
        for corpus in tested_on(w.system, w.trained)
    }


def summary_score(corpus, system, trained=UNTRAINED, seed=CONFIG.seeds[0]):
    return f"{SUMMARY_SCORES}/summaries/{corpus}.{system}.{trained}.{seed}.json"


def scoring_run(script, corpus, seed=CONFIG.seeds[0]):
    digest = code(script, "topicloom.summarization.scores")
    return {"preset": PRESET, "seed": int(seed), "corpus": corpus, "code": digest}


def reported_corpora():
    return list(dict.fromkeys([*SUMMARIZATION.train, *SUMMARIZATION.test]))


def summarization_scores():
    files = [f"{SUMMARY_SCORES}/{name}.json" for name in ("plan", "example")]
    files += [f"{SUMMARY_SCORES}/stages/{stage}.json" for stage in SUMMARIZATION.scored_stages]
    files += [f"{SUMMARY_SCORES}/corpora/{corpus}.json" for corpus in reported_corpora()]
    for system in SUMMARIZATION.run:
        if system in TRAINED_SYSTEMS:
            files += [
                summary_score(corpus, system, trained, seed)
                for trained in SUMMARIZATION.train
                for seed in CONFIG.seeds
                for corpus in tested_on(system, trained)
            ]
        elif system != "published":
            files += [summary_score(corpus, system) for corpus in SUMMARIZATION.test]
        elif "samsum" in SUMMARIZATION.test:
            files += [summary_score("samsum", name) for name in PUBLISHED]
    return files


def summarization_downloads():
    gold = {"parsing": "gum", "coreference": "gum", "openie": "benchie"}
    sources = [gold[stage] for stage in SUMMARIZATION.scored_stages if stage in gold]
    yield from map(source_folder, sources + ["samsum_outputs"] * ("published" in SUMMARIZATION.run))
    for corpus in (*reported_corpora(), SUMMARIZATION.discourse_corpus):
        yield from dialogue_root(corpus)
    yield from shipped_downloads(SUMMARIZATION.model.topics.model)
    if TRAINED_SYSTEMS:
        yield from pretrained(SUMMARIZATION.model.backbone)
    if "default" in SUMMARIZATION.run:
        yield from pretrained(SUMMARIZATION.default_model)


if "summarization" in tracks_to_run():
    SCORES[PRESET, "summarization"] = summarization_scores()
    DOWNLOADS.update(summarization_downloads())


rule plan_summarization:
    output:
        f"{SUMMARY_SCORES}/plan.json",
    log:
        f"{OUT}/logs/summarization/plan.log",
    localrule: True
    params:
        plan=lambda w: {
            "preset": PRESET,
            "description": SUMMARIZATION.description,
            "corpora": {
                name: SUMMARIZATION.corpora[name].label or name for name in reported_corpora()
            },
            "trained_on": SUMMARIZATION.train,
            "files": [os.path.relpath(file, SUMMARY_SCORES) for file in summarization_scores()],
        },
    script:
        "../scripts/summaries_plan.py"


rule encode_dialogues:
    input:
        base=summariser("bart"),
        corpus=dialogues("{trained}"),
        triples=lambda w: flat(stage_files(w.trained, triple_stages())),
    output:
        f"{SUMMARY_OUT}/states/{{trained}}.{{seed}}.safetensors",
    log:
        f"{OUT}/logs/summarization/encode/{{trained}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/encode/{{trained}}.{{seed}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(4000 + CUDA_MB, per_gb=300_000, of=["corpus"]),
        runtime=need(5, per_gb=3000, of=["corpus"]),
    params:
        run=lambda w: {
            "fitting": SUMMARIZATION.frozen.model_dump(
                include={"dialogues", "skip", "dev_dialogues"}
            ),
            "device": CONFIG.device,
            "code": code("summaries_encode.py"),
        },
        triples=lambda w: stage_files(w.trained, triple_stages()),
    script:
        "../scripts/summaries_encode.py"


rule train_summariser:
    input:
        corpus=dialogues("{trained}"),
        backbone=pretrained(SUMMARIZATION.model.backbone),
        stages=lambda w: flat(stage_files(w.trained, system_stages(w.system))),
        discourse=lambda w: [f"{SUMMARY_OUT}/discourse"] * ("links" in system_stages(w.system)),
        frozen=lambda w: [
            summariser("bart", w.trained, w.seed),
            f"{SUMMARY_OUT}/states/{w.trained}.{w.seed}.safetensors",
        ]
        * builds_on_bart(w.system),
    output:
        directory(summariser()),
    log:
        f"{OUT}/logs/summarization/train/{SYSTEM}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/train/{SYSTEM}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(training_mb),
        runtime=need(10, training_minutes_per_gb, of=["corpus"]),
    params:
        run=training_run,
        stages=lambda w: stage_files(w.trained, system_stages(w.system)),
        # Not an output, which Snakemake would delete when the job is killed.
        checkpoint=f"{SUMMARY_OUT}/checkpoints/{SYSTEM}.pt",
    script:
        "../scripts/summaries_train.py"


rule summarise:
    input:
        model=lambda w: (
            pretrained(SUMMARIZATION.default_model)
            if w.system == "default"
            else summariser(w.system, w.trained, w.seed)
        ),
        tests=lambda w: [
            file for corpus, _, stages in test_sets(w).values() for file in (corpus, *flat(stages))
        ],
    output:
        directory(f"{SUMMARY_OUT}/summaries/{SYSTEM}"),
    log:
        f"{OUT}/logs/summarization/summarise/{SYSTEM}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/summarise/{SYSTEM}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(5000 + CUDA_MB),
        runtime=need(5, per_gb=500 if GPU else 3000, of=["tests"]),
    params:
        run=lambda w: {
            "default": SUMMARIZATION.default_model if w.system == "default" else None,
            "decoding": SUMMARIZATION.model.decoding.model_dump(),
            "device": CONFIG.device,
            "code": code("summaries_decode.py"),
        },
        tests=test_sets,
    script:
        "../scripts/summaries_decode.py"


rule score_summaries:
    input:
        corpus=dialogues("{talk}"),
        made=lambda w: [f"{SUMMARY_OUT}/summaries/{SYSTEM}"] * (w.system != "lead3"),
    output:
        f"{SUMMARY_SCORES}/summaries/{{talk}}.{SYSTEM}.json",
    log:
        f"{OUT}/logs/summarization/score/{{talk}}.{SYSTEM}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/score/{{talk}}.{SYSTEM}.tsv"
    group:
        bundle("score_summaries")
    threads: 1
    resources:
        mem_mb=need(500),
        runtime=need(2),
    params:
        run=lambda w: scoring_run("summaries_score.py", w.talk, w.seed) | {"system": w.system},
    script:
        "../scripts/summaries_score.py"


rule score_published_summaries:
    input:
        corpus=dialogues("samsum"),
        outputs=source_folder("samsum_outputs"),
    output:
        **{name: summary_score("samsum", name) for name in PUBLISHED},
    log:
        f"{OUT}/logs/summarization/score/published.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/score/published.tsv"
    threads: 1
    resources:
        mem_mb=need(500),
        runtime=need(2),
    params:
        run=lambda w: scoring_run("summaries_published.py", "samsum"),
    script:
        "../scripts/summaries_published.py"


rule describe_dialogues:
    input:
        corpus=dialogues("{talk}"),
        stages=lambda w: flat(stage_files(w.talk, STAGES)),
    output:
        f"{SUMMARY_SCORES}/corpora/{{talk}}.json",
    log:
        f"{OUT}/logs/summarization/describe/{{talk}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/describe/{{talk}}.tsv"
    group:
        bundle("describe_dialogues")
    threads: 1
    resources:
        mem_mb=need(500, per_gb=20_000),
        runtime=need(2, per_gb=20),
    params:
        run=lambda w: scoring_run("dialogues_describe.py", w.talk)
        | {"splits": [*analysed(w.talk)], "sample": SUMMARIZATION.sample},
        stages=lambda w: stage_files(w.talk, STAGES),
    script:
        "../scripts/dialogues_describe.py"


rule describe_example:
    input:
        corpus=dialogues("chats"),
        stages=flat(stage_files("chats", STAGES[:3])),
    output:
        f"{SUMMARY_SCORES}/example.json",
    log:
        f"{OUT}/logs/summarization/example.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/example.tsv"
    threads: 1
    resources:
        mem_mb=need(500),
        runtime=need(2),
    params:
        run=lambda w: scoring_run("dialogues_example.py", "chats"),
        stages=stage_files("chats", STAGES[:3]),
    script:
        "../scripts/dialogues_example.py"
