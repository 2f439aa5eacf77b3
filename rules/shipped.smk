# Training `fast` and `accurate`, whose weights come with the package. No preset changes them.

from topicloom.segmentation.own import settings as own

SHIPPING = "results/shipped"


wildcard_constraints:
    tier=one_of(own.TIERS),


def whole(corpus):
    return f"{SHIPPING}/corpora/{corpus}"


use rule prepare as prepare_whole with:
    output:
        directory(whole("{corpus}")),
    log:
        f"{SHIPPING}/logs/prepare/{{corpus}}.log",
    benchmark:
        f"{SHIPPING}/benchmarks/prepare/{{corpus}}.tsv"
    params:
        settings=lambda w: CONFIG.corpora[w.corpus].model_dump() | own.WHOLE,
        code=lambda w: code("prepare.py", FORMATS[CONFIG.corpora[w.corpus].format]),


use rule find_overlap as find_whole_overlap with:
    input:
        corpus=whole("{corpus}"),
        tests=lambda w: [whole(test) for test in (w.corpus, *own.HELD_OUT)],
    output:
        f"{SHIPPING}/overlap/{{corpus}}.json",
    log:
        f"{SHIPPING}/logs/overlap/{{corpus}}.log",
    benchmark:
        f"{SHIPPING}/benchmarks/overlap/{{corpus}}.tsv"


rule train_shipped:
    input:
        corpora=[whole(corpus) for corpus in own.CORPORA],
        overlaps=expand(f"{SHIPPING}/overlap/{{corpus}}.json", corpus=own.CORPORA),
        encoder=lambda w: pretrained(own.TIERS[w.tier]().encoder),
        fast=lambda w: [f"{SHIPPING}/models/fast"] if w.tier == "accurate" else [],
    output:
        directory(f"{SHIPPING}/models/{{tier}}"),
    log:
        f"{SHIPPING}/logs/train/{{tier}}.log",
    benchmark:
        f"{SHIPPING}/benchmarks/train/{{tier}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=GPU,
        mem_mb=need(16000),
        runtime=need(1440),
    params:
        run=lambda w: {
            "settings": own.TIERS[w.tier]().model_dump(),
            "repeats": own.CORPORA,
            "device": CONFIG.device,
            "seed": CONFIG.seeds[0],
            "code": code("train_shipped.py"),
        },
    script:
        "../scripts/train_shipped.py"


rule ship:
    """Train both tiers, and make them the package's `fast` and `accurate`."""
    input:
        expand(f"{SHIPPING}/models/{{tier}}", tier=own.TIERS),
    # No output: Snakemake would delete the old weights before the new ones were whole.
    log:
        f"{SHIPPING}/logs/ship.log",
    localrule: True
    script:
        "../scripts/ship.py"
