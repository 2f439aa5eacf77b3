# What every feature costs, beside its peers, which are an optional extra.

from topicloom.benchmark import settings as timed
from topicloom.benchmark.registry import CHUNKERS, GROUPS
from topicloom.linking.settings import LinkerSettings
from topicloom.summarization.settings import BART, FLAN

BENCHMARK = "results/benchmark"


wildcard_constraints:
    measured=one_of(GROUPS),


def benchmark_inputs(group):
    """All but `downloads` are the arguments of the group's function."""
    articles = {"corpus": prepared("wiki50")}
    names = {"corpus": f"{LINKING_OUT}/corpora/bible_names"}
    chats = {"corpus": dialogues("samsum")}
    encoder = pretrained(LinkerSettings().encoder)
    if group == "demo" and PRESET != "demo":
        refuse(f"the benchmark times the demo: run it without preset={PRESET}")
    return {
        "fast": articles | {"vectors": f"{BENCHMARK}/vectors"},
        "accurate": articles
        | {"downloads": pretrained(timed.PEER_ENCODER) + shipped_downloads("accurate")},
        "texttiling": articles,
        "segmenter_training": articles,
        "keywords": names,
        "linking": names | {"downloads": encoder + pretrained(timed.MATCHER_ENCODER)},
        "actions": chats,
        "generation": chats | {"downloads": pretrained(FLAN)},
        "summarizer_commands": chats | {"downloads": pretrained(FLAN)},
        "summarizer_training": chats | {"downloads": pretrained(BART)},
        "readers": articles,
        "own_corpus": articles,
        "own_mentions": names | {"downloads": encoder},
        "own_dialogues": chats | {"downloads": pretrained(BART)},
        "demo": {"downloads": sorted(DOWNLOADS)},
    }.get(group, {})


def benchmark_scores(groups):
    return [f"{BENCHMARK}/scores/{group}.json" for group in groups]


rule static_vectors:
    input:
        pretrained(timed.PEER_ENCODER),
    output:
        directory(f"{BENCHMARK}/vectors"),
    log:
        f"{BENCHMARK}/logs/vectors.log",
    benchmark:
        f"{BENCHMARK}/benchmarks/vectors.tsv"
    threads: 1
    resources:
        mem_mb=need(4000),
        runtime=need(30),
    params:
        encoder=timed.PEER_ENCODER,
        code=lambda w: code("benchmark_vectors.py"),
    script:
        "../scripts/benchmark_vectors.py"


rule measure_speed:
    input:
        unpack(lambda w: benchmark_inputs(w.measured)),
    output:
        f"{BENCHMARK}/scores/{{measured}}.json",
    log:
        f"{BENCHMARK}/logs/{{measured}}.log",
    benchmark:
        f"{BENCHMARK}/benchmarks/{{measured}}.tsv"
    threads: workflow.cores  # so that no other job runs beside it
    resources:
        mem_mb=need(8000),
        runtime=need(60),
    params:
        function=lambda w: GROUPS[w.measured].path,
        weights=lambda w: shipped_digest() if GROUPS[w.measured].shipped else "",
        code=lambda w: code("benchmark_group.py", *GROUPS[w.measured].code),
    script:
        "../scripts/benchmark_group.py"


rule benchmark:
    """Time every feature from Python, as a command and in the workflow, beside its peers."""
    input:
        benchmark_scores(GROUPS),
    output:
        f"{BENCHMARK}/speed.md",
    log:
        f"{BENCHMARK}/logs/speed.log",
    localrule: True
    params:
        code=lambda w: code("benchmark_page.py"),
    script:
        "../scripts/benchmark_page.py"


use rule benchmark as chunkers with:
    input:
        benchmark_scores(CHUNKERS),
    output:
        f"{BENCHMARK}/benchmark.md",
    log:
        f"{BENCHMARK}/logs/chunkers.log",
