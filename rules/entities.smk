# Linking corpora: preparing them and encoding their entities, a shard at a time.

LINKING = CONFIG.linking
LINKING_OUT = f"{OUT}/linking"
LINKING_LOGS, LINKING_TIMES = f"{OUT}/logs/linking", f"{OUT}/benchmarks/linking"
WHOLE_KB_MB = 10_000  # for each gigabyte of a knowledge base that can't be read as a stream


wildcard_constraints:
    linked=one_of(LINKING.corpora),
    shard=r"\d+",


def linking_root(corpus):
    settings = LINKING.corpora[corpus]
    if settings.path:
        return [os.path.expanduser(settings.path)]
    return [source_folder(settings.source)] if settings.source else []


def linking_corpus(corpus="{linked}"):
    return f"{LINKING_OUT}/corpora/{corpus}"


def linking_shards(stage, corpus, name=""):
    """The outputs of one stage's jobs. `name` follows the corpus's in each."""
    shards = range(LINKING.corpora[corpus].shards)
    return [f"{LINKING_OUT}/{stage}/{corpus}{name}.{shard}" for shard in shards]


def linking_shard(w):
    return int(w.shard), LINKING.corpora[w.linked].shards


def shared_minutes(base, per_gb):
    return need(base, lambda w: per_gb / LINKING.corpora[w.linked].shards, of=["corpus"])


def is_unshared(w):
    return LINKING.corpora[w.linked].shards == 1


def matcher_corpus(corpus):
    return LINKING.corpora[corpus].matchers_from or corpus


def matcher_encoder(corpus):
    own = matcher_corpus(corpus)
    return LINKING.matcher_for(own).encoders[LINKING.corpora[own].language]


def own_linking_files(w):
    return LINKING.corpora[w.linked].path and listing(*linking_root(w.linked))


def entity_shards(w):
    divided = LINKING.corpora[w.linked].format == "folder" and not is_unshared(w)
    return linking_shards("read", w.linked) * divided


rule read_entities:
    input:
        corpus=lambda w: linking_root(w.linked),
    output:
        temp(directory(f"{LINKING_OUT}/read/{{linked}}.{{shard}}")),
    log:
        f"{LINKING_LOGS}/read/{{linked}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/read/{{linked}}.{{shard}}.tsv"
    group:
        bundle("read_entities")
    threads: 1
    resources:
        mem_mb=need(500, WHOLE_KB_MB),
        runtime=shared_minutes(2, 15),
    params:
        hide=lambda w: LINKING.corpora[w.linked].hide,
        shard=linking_shard,
        files=own_linking_files,
        code=lambda w: code("linking_read.py"),
    script:
        "../scripts/linking_read.py"


rule prepare_linking:
    input:
        root=lambda w: linking_root(w.linked),
        shards=entity_shards,
    output:
        directory(linking_corpus()),
    log:
        f"{LINKING_LOGS}/prepare/{{linked}}.log",
    benchmark:
        f"{LINKING_TIMES}/prepare/{{linked}}.tsv"
    group:
        bundle("prepare_linking", is_unshared)
    threads: 1
    resources:
        mem_mb=need(1000, WHOLE_KB_MB, of=["root"]),
        runtime=need(2, 30, of=["root"]),
    params:
        format=lambda w: LINKING.corpora[w.linked].format,
        hide=lambda w: LINKING.corpora[w.linked].hide,
        files=own_linking_files,
        code=lambda w: code("linking_prepare.py"),
    script:
        "../scripts/linking_prepare.py"


rule extract_keywords:
    input:
        corpus=linking_corpus(),
    output:
        directory(f"{LINKING_OUT}/keywords/{{linked}}.{{shard}}"),
    log:
        f"{LINKING_LOGS}/keywords/{{linked}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/keywords/{{linked}}.{{shard}}.tsv"
    group:
        bundle("extract_keywords", is_unshared)
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=shared_minutes(3, 120),
    params:
        shard=linking_shard,
        code=lambda w: code("linking_keywords.py"),
    script:
        "../scripts/linking_keywords.py"


rule tokenize_descriptions:
    input:
        corpus=linking_corpus(),
        encoder=lambda w: pretrained(matcher_encoder(w.linked)),
    output:
        directory(f"{LINKING_OUT}/tokens/{{linked}}.{{shard}}"),
    log:
        f"{LINKING_LOGS}/tokens/{{linked}}.{{shard}}.log",
    benchmark:
        f"{LINKING_TIMES}/tokens/{{linked}}.{{shard}}.tsv"
    group:
        bundle("tokenize_descriptions", is_unshared)
    threads: 1
    resources:
        mem_mb=need(1500),
        runtime=shared_minutes(3, 60),
    params:
        run=lambda w: {
            "encoder": matcher_encoder(w.linked),
            "max_tokens": LINKING.matcher_for(w.linked).max_tokens,
        },
        shard=linking_shard,
        code=lambda w: code("linking_tokens.py"),
    script:
        "../scripts/linking_tokens.py"
