# Download, prepare and encode. What these rules make is shared by all models.

from topicloom.corpora.registry import FORMATS
from topicloom.corpora.shards import READ_IN_SHARDS
from topicloom.corpora.sources import SOURCES
from topicloom.encoders.registry import ENCODERS


wildcard_constraints:
    source=one_of(SOURCES),
    corpus=one_of(CONFIG.corpora),
    encoder=rf"(?:{one_of(CONFIG.encoders)})(?:\.(?:{one_of(CONFIG.corpora)}))?",
    part="fit|test",
    shard=r"\d+",


def corpus_root(corpus):
    settings = CONFIG.corpora[corpus]
    if settings.path:
        return [os.path.expanduser(settings.path)]
    return [source_folder(settings.source)] if settings.source else []


def prepared(corpus):
    return f"{OUT}/corpora/{corpus}"


def overlap(corpus):
    return f"{OUT}/overlap/{corpus}.json"


def shards(corpus):
    return range(CONFIG.corpora[corpus].shards)


def is_whole(w):
    return len(shards(w.corpus)) == 1


def corpus_shard(w):
    return int(w.shard), len(shards(w.corpus))


def per_shard(rate):
    return lambda w: rate / len(shards(w.corpus))


def read_shards(w):
    divided = not is_whole(w) and CONFIG.corpora[w.corpus].format in READ_IN_SHARDS
    return [f"{OUT}/read/{w.corpus}.{shard}.jsonl" for shard in shards(w.corpus) if divided]


def corpus_settings(w):
    unused = {"label", "stands_in_for", "keep_overlap", "shards"}
    return CONFIG.corpora[w.corpus].model_dump(exclude=unused)


def own_files(w):
    return CONFIG.corpora[w.corpus].path and listing(*corpus_root(w.corpus))


def features(encoder, corpus, part, shard):
    return f"{OUT}/features/{encoder}/{corpus}.{part}.{shard}"


def held_out(corpus):
    if CONFIG.corpora[corpus].keep_overlap:
        return []
    return sorted({corpus, *PLANNER.held_out.get(corpus, ())})


def encoder_settings(encoder):
    return CONFIG.encoders[encoder.partition(".")[0]]


def vectors(encoder):
    return [f"{OUT}/vectors/{encoder}"] if encoder_settings(encoder).kind == "words" else []


def encoder_files(encoder):
    settings = encoder_settings(encoder)
    return pretrained(settings.model) if hasattr(settings, "model") else vectors(encoder)


def encoder_downloads(encoder):
    settings, corpus = encoder_settings(encoder), encoder.partition(".")[2]
    if settings.kind != "words":
        return encoder_files(encoder)
    return corpus_root(corpus) if corpus else [source_folder(settings.source)]


def encoder_params(encoder):
    """Its settings, and the folder of its vectors."""
    return encoder_settings(encoder).model_dump(), next(iter(vectors(encoder)), None)


def runs_a_network(encoder):
    return encoder_settings(encoder).kind in ("sentences", "contextual")


def encoder_device(encoder):
    return CONFIG.device if runs_a_network(encoder) else "cpu"


def encoding_gpu(w):
    return GPU * runs_a_network(w.encoder)


def encoding_mb(w):
    return 2000 + CUDA_MB if runs_a_network(w.encoder) else 1000


def encoding_minutes(w):
    """For a gigabyte of text."""
    rate = (60 if GPU else 1000) if runs_a_network(w.encoder) else 15
    return per_shard(rate)(w)


def encodes_quickly(w):
    slow = runs_a_network(w.encoder) and not GPU and corpus_root(w.corpus)
    return is_whole(w) and not slow


rule fetch_source:
    output:
        directory(source_folder("{source}")),
    log:
        f"{OUT}/logs/fetch/{{source}}.log",
    localrule: True
    params:
        # The mirror isn't among them: either way gives the same files.
        digest=lambda w: SOURCES[w.source].digest,
    script:
        download_script("fetch_source.py")


rule fetch_model:
    output:
        directory(f"{MODEL_CACHE}/models--{{name}}"),
    log:
        f"{OUT}/logs/fetch/models--{{name}}.log",
    wildcard_constraints:
        name="[^/]+",
    localrule: True
    script:
        download_script("fetch_model.py")


rule read_shard:
    input:
        lambda w: corpus_root(w.corpus),
    output:
        temp(f"{OUT}/read/{{corpus}}.{{shard}}.jsonl"),
    log:
        f"{OUT}/logs/read/{{corpus}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/read/{{corpus}}.{{shard}}.tsv"
    threads: CONFIG.threads
    resources:
        mem_mb=need(300 + 200 * CONFIG.threads, per_gb=100),
        runtime=need(2, per_gb=15),
    params:
        settings=corpus_settings,
        shard=corpus_shard,
        files=own_files,
        code=lambda w: code("read_shard.py", FORMATS[CONFIG.corpora[w.corpus].format]),
    script:
        "../scripts/read_shard.py"


rule prepare:
    input:
        root=lambda w: corpus_root(w.corpus),
        shards=read_shards,
    output:
        directory(prepared("{corpus}")),
    log:
        f"{OUT}/logs/prepare/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare/{{corpus}}.tsv"
    group:
        bundle("prepare", is_whole)
    threads: CONFIG.threads
    resources:
        mem_mb=need(300 + 200 * CONFIG.threads, per_gb=100),
        runtime=need(2, per_gb=15),
    params:
        settings=corpus_settings,
        files=own_files,
        code=lambda w: code("prepare.py", FORMATS[CONFIG.corpora[w.corpus].format]),
    script:
        "../scripts/prepare.py"


rule find_shard_overlap:
    input:
        corpus=prepared("{corpus}"),
        tests=lambda w: [prepared(test) for test in held_out(w.corpus)],
    output:
        f"{OUT}/overlap/shards/{{corpus}}.{{shard}}.json",
    log:
        f"{OUT}/logs/overlap/{{corpus}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/overlap/{{corpus}}.{{shard}}.tsv"
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=need(5, per_shard(20), of=["corpus"]),
    params:
        shard=corpus_shard,
        code=lambda w: code("find_shard_overlap.py"),
    script:
        "../scripts/find_shard_overlap.py"


rule find_overlap:
    input:
        corpus=prepared("{corpus}"),
        tests=lambda w: [prepared(test) for test in held_out(w.corpus)],
        shards=lambda w: [
            f"{OUT}/overlap/shards/{w.corpus}.{shard}.json"
            for shard in shards(w.corpus)
            if not is_whole(w)
        ],
    output:
        overlap("{corpus}"),
    log:
        f"{OUT}/logs/overlap/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/overlap/{{corpus}}.tsv"
    group:
        bundle("find_overlap", is_whole)
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=need(2, lambda w: 20 * is_whole(w), of=["corpus"]),
    params:
        code=lambda w: code("find_overlap.py"),
    script:
        "../scripts/find_overlap.py"


rule word_vectors:
    input:
        lambda w: (
            [prepared(corpus), overlap(corpus)]
            if (corpus := w.encoder.partition(".")[2])
            else encoder_downloads(w.encoder)
        ),
    output:
        directory(f"{OUT}/vectors/{{encoder}}"),
    log:
        f"{OUT}/logs/vectors/{{encoder}}.log",
    benchmark:
        f"{OUT}/benchmarks/vectors/{{encoder}}.tsv"
    group:
        bundle("word_vectors", lambda w: not encoder_downloads(w.encoder))
    threads: 1
    resources:
        mem_mb=need(2500),
        runtime=need(2, lambda w: 10 if encoder_settings(w.encoder).source else 150),
    params:
        settings=lambda w: encoder_settings(w.encoder).model_dump(),
        code=lambda w: code("word_vectors.py"),
    script:
        "../scripts/word_vectors.py"


rule encode:
    input:
        corpus=prepared("{corpus}"),
        encoder=lambda w: encoder_files(w.encoder),
    output:
        directory(features("{encoder}", "{corpus}", "{part}", "{shard}")),
    log:
        f"{OUT}/logs/encode/{{encoder}}/{{corpus}}.{{part}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode/{{encoder}}/{{corpus}}.{{part}}.{{shard}}.tsv"
    group:
        bundle("encode", encodes_quickly, encoding_gpu)
    threads: CONFIG.threads
    resources:
        gpu=encoding_gpu,
        mem_mb=need(encoding_mb, 2000, of=["encoder"]),
        runtime=need(
            2, encoding_minutes, ["corpus"], lambda w: "test-*" if w.part == "test" else "*"
        ),
    params:
        encoder=lambda w: encoder_params(w.encoder),
        device=lambda w: encoder_device(w.encoder),
        shard=corpus_shard,
        code=lambda w: code("encode.py", ENCODERS[encoder_settings(w.encoder).kind]),
    script:
        "../scripts/encode.py"
