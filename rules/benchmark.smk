# Our segmenters beside other chunkers, which are an optional extra.

from topicloom.segmentation.benchmark import settings as peers


rule static_vectors:
    input:
        pretrained(peers.PEER_ENCODER),
    output:
        directory("results/benchmark/vectors"),
    log:
        "results/benchmark/logs/vectors.log",
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        code=lambda w: code("benchmark_vectors.py"),
    script:
        "../scripts/benchmark_vectors.py"


rule chunkers:
    """Compare `fast` and `accurate` with chonkie, LangChain and NLTK, and time the command."""
    input:
        corpus=prepared(peers.CORPUS),
        vectors="results/benchmark/vectors",
        encoders=pretrained(peers.PEER_ENCODER) + shipped_downloads("accurate"),
    output:
        "results/benchmark/benchmark.md",
    log:
        "results/benchmark/logs/benchmark.log",
    threads: workflow.cores  # so that no other job runs beside it
    resources:
        mem_mb=6000,
        runtime=60,
    params:
        weights=lambda w: shipped_digest(),
        code=lambda w: code("benchmark.py", "topicloom.segmentation.benchmark.settings"),
    script:
        "../scripts/benchmark.py"
