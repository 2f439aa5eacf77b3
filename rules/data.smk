# Download, prepare and encode. What these rules make is shared by all models.

from topicloom.corpora.registry import FORMATS
from topicloom.corpora.sources import SOURCES
from topicloom.encoders.registry import ENCODERS


wildcard_constraints:
    source=one_of(SOURCES),
    corpus=one_of(CONFIG.corpora),
    encoder=rf"(?:{one_of(CONFIG.encoders)})(?:\.(?:{one_of(CONFIG.corpora)}))?",
    part="fit|test",


def corpus_root(corpus):
    settings = CONFIG.corpora[corpus]
    if settings.path:
        return [os.path.expanduser(settings.path)]
    return [source_folder(settings.source)] if settings.source else []


def prepared(corpus):
    return f"{OUT}/corpora/{corpus}"


def overlap(corpus):
    return f"{OUT}/overlap/{corpus}.json"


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


def encoder_device(encoder):
    return CONFIG.device if encoder_settings(encoder).kind in ("sentences", "contextual") else "cpu"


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
        "../scripts/fetch_source.py"


rule fetch_model:
    output:
        directory(f"{MODEL_CACHE}/models--{{name}}"),
    log:
        f"{OUT}/logs/fetch/models--{{name}}.log",
    wildcard_constraints:
        name="[^/]+",
    localrule: True
    script:
        "../scripts/fetch_model.py"


rule prepare:
    input:
        lambda w: corpus_root(w.corpus),
    output:
        directory(prepared("{corpus}")),
    log:
        f"{OUT}/logs/prepare/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare/{{corpus}}.tsv"
    threads: CONFIG.threads
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        settings=lambda w: CONFIG.corpora[w.corpus].model_dump(
            exclude={"label", "stands_in_for", "keep_overlap"}
        ),
        files=lambda w: CONFIG.corpora[w.corpus].path and listing(*corpus_root(w.corpus)),
        code=lambda w: code("prepare.py", FORMATS[CONFIG.corpora[w.corpus].format]),
    script:
        "../scripts/prepare.py"


rule find_overlap:
    input:
        corpus=prepared("{corpus}"),
        tests=lambda w: [prepared(test) for test in held_out(w.corpus)],
    output:
        overlap("{corpus}"),
    log:
        f"{OUT}/logs/overlap/{{corpus}}.log",
    benchmark:
        f"{OUT}/benchmarks/overlap/{{corpus}}.tsv"
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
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
    threads: 1
    resources:
        mem_mb=8000,
        runtime=480,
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
        directory(f"{OUT}/features/{{encoder}}/{{corpus}}.{{part}}"),
    log:
        f"{OUT}/logs/encode/{{encoder}}/{{corpus}}.{{part}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode/{{encoder}}/{{corpus}}.{{part}}.tsv"
    threads: CONFIG.threads
    resources:
        gpu=lambda w: GPU * (encoder_device(w.encoder) != "cpu"),
        mem_mb=6000,
        runtime=720,
    params:
        encoder=lambda w: encoder_params(w.encoder),
        device=lambda w: encoder_device(w.encoder),
        code=lambda w: code("encode.py", ENCODERS[encoder_settings(w.encoder).kind]),
    script:
        "../scripts/encode.py"
