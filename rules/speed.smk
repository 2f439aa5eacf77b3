# The training benchmark: each family of models under our loop and under a plain one.

SPEED = f"{OUT}/speed"
RACE_THREADS = max(CONFIG.threads, 1 + GPU)  # one fetches batches for the GPU


def race_rows(w):
    corpus, linked = CONFIG.speed.corpus, CONFIG.speed.linking_corpus
    talk = SUMMARIZATION.train[0]
    entries = {
        "segmentation": [
            ("recurrent", "textseg", corpus, "Pk", f"segmenter/textseg.{corpus}"),
            ("transformer", "cats", corpus, "Pk", f"segmenter/cats.{corpus}"),
        ],
        "linking": [("cross-encoder", "bert", linked, "accuracy", f"matcher/{linked}.bert")],
        "summarization": [("graph summariser", "both", talk, "loss", f"summariser/both.{talk}")],
    }
    if "segmentation" in CONFIG.tracks and not {f"textseg.{corpus}", f"cats.{corpus}"} <= {*RUNS}:
        refuse(f"speed.corpus: no table of this run trains textseg and cats on {corpus}.")
    if "linking" in CONFIG.tracks and linked not in LINKING.run:
        refuse(f"speed.linking_corpus: {linked} is not in linking.run.")
    return [
        dict(zip(("family", "model", "corpus", "measure"), names))
        | {"files": [f"{SPEED}/{stem}.{seed}.json" for seed in CONFIG.seeds]}
        for track in CONFIG.tracks
        for *names, stem in entries[track]
    ]


def race_names(w):
    names = {"preset": PRESET, "seed": int(w.seed), "steps": CONFIG.speed.steps}
    return names | {"code": code("speed_race.py")}


rule race_segmenter:
    input:
        **rules.train_segmenter.input,
    output:
        f"{SPEED}/segmenter/{{run}}.{{seed}}.json",
    log:
        f"{OUT}/logs/speed/{{run}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/speed/{{run}}.{{seed}}.tsv"
    threads: RACE_THREADS
    resources:
        gpu=GPU,
        mem_mb=need(6000 + CUDA_MB),
        runtime=need(5 + CONFIG.speed.steps / (20 if GPU else 2)),
    params:
        **rules.train_segmenter.params,
        names=race_names,
    script:
        "../scripts/speed_race.py"


rule race_matcher:
    input:
        **rules.train_matcher.input,
    output:
        f"{SPEED}/matcher/{{linked}}.{{matcher}}.{{seed}}.json",
    log:
        f"{OUT}/logs/speed/{{linked}}.{{matcher}}.{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/speed/{{linked}}.{{matcher}}.{{seed}}.tsv"
    threads: RACE_THREADS
    resources:
        gpu=GPU,
        mem_mb=need(6000 + CUDA_MB),
        runtime=need(5 + CONFIG.speed.steps / (20 if GPU else 2)),
    params:
        **rules.train_matcher.params,
        names=race_names,
    script:
        "../scripts/speed_race.py"


rule race_summariser:
    input:
        **rules.train_summariser.input,
    output:
        f"{SPEED}/summariser/{SYSTEM}.json",
    log:
        f"{OUT}/logs/speed/{SYSTEM}.log",
    benchmark:
        f"{OUT}/benchmarks/speed/{SYSTEM}.tsv"
    threads: RACE_THREADS
    resources:
        gpu=GPU,
        mem_mb=need(6000 + CUDA_MB),
        runtime=need(5 + CONFIG.speed.steps / (20 if GPU else 2)),
    params:
        **rules.train_summariser.params,
        names=race_names,
    script:
        "../scripts/speed_race.py"


rule speed:
    """Time the training loop against a plain float32 one, for each family of models."""
    input:
        lambda w: [file for row in race_rows(w) for file in row["files"]],
    output:
        f"{OUT}/speed.md",
    log:
        f"{OUT}/logs/speed.log",
    localrule: True
    params:
        rows=race_rows,
        code=lambda w: code("speed_table.py"),
    script:
        "../scripts/speed_table.py"
