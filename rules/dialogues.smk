# Dialogue corpora, and the stages that find their structure, a shard at a time.

SUMMARIZATION = CONFIG.summarization
SUMMARY_OUT = f"{OUT}/summarization"
SUMMARY_SCORES = f"{OUT}/scores/summarization"
COMPACT_PARSER = SUMMARIZATION.parsing.models == "compact"
RANKER = SUMMARIZATION.coreference.method == "ranker"
STAGES = ("chains", "triples", "links", "topics")


wildcard_constraints:
    talk=one_of(SUMMARIZATION.corpora),
    shard=r"\d+",


def dialogue_root(corpus):
    settings = SUMMARIZATION.corpora[corpus]
    if settings.path:
        return [os.path.expanduser(settings.path)]
    return [source_folder(settings.source)] if settings.source else []


def dialogues(corpus):
    return f"{SUMMARY_OUT}/corpora/{corpus}"


def shard_file(stage, corpus="{talk}", shard="{shard}"):
    return f"{SUMMARY_OUT}/stages/{stage}/{corpus}.{shard}.jsonl"


def stage_files(corpus, stages):
    shards = range(SUMMARIZATION.corpora[corpus].shards)
    return {stage: [shard_file(stage, corpus, shard) for shard in shards] for stage in stages}


def analysed(corpus):
    """How many dialogues of each split the graph systems take (None is all), and skip."""
    if corpus not in SUMMARIZATION.train:
        return {"test": (SUMMARIZATION.sample, 0)}
    fitting = SUMMARIZATION.frozen or SUMMARIZATION.fitting
    tests = None if SUMMARIZATION.whole_test else SUMMARIZATION.sample
    return {
        "train": (fitting.dialogues, fitting.skip),
        "dev": (fitting.dev_dialogues, 0),
        "test": (tests, 0),
    }


def stage_minutes(per_gb):
    return need(2, lambda w: per_gb / SUMMARIZATION.corpora[w.talk].shards, of=["corpus"])


def shard_of(w):
    return analysed(w.talk), int(w.shard), SUMMARIZATION.corpora[w.talk].shards


rule prepare_dialogues:
    input:
        lambda w: dialogue_root(w.talk),
    output:
        directory(dialogues("{talk}")),
    log:
        f"{OUT}/logs/summarization/prepare/{{talk}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/prepare/{{talk}}.tsv"
    group:
        bundle("prepare_dialogues")
    threads: 1
    resources:
        mem_mb=need(500, per_gb=30_000),
        runtime=need(2, per_gb=20),
    params:
        format=lambda w: SUMMARIZATION.corpora[w.talk].format,
        files=lambda w: SUMMARIZATION.corpora[w.talk].path and listing(*dialogue_root(w.talk)),
        code=lambda w: code("dialogues_prepare.py"),
    script:
        "../scripts/dialogues_prepare.py"


rule parse_dialogues:
    input:
        corpus=dialogues("{talk}"),
        models=lambda w: parser_files(),
    output:
        shard_file("sentences"),
    log:
        f"{OUT}/logs/summarization/parse/{{talk}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/parse/{{talk}}.{{shard}}.tsv"
    group:
        bundle("parse_dialogues", lambda w: COMPACT_PARSER)
    threads: 1
    resources:
        mem_mb=need(2000 if COMPACT_PARSER else 4000),
        runtime=stage_minutes(1000 if COMPACT_PARSER else 20_000),
    params:
        shard=shard_of,
        settings=lambda w: parser_settings(),
        code=lambda w: code("dialogues_parse.py"),
    script:
        "../scripts/dialogues_parse.py"


rule resolve_dialogues:
    input:
        corpus=dialogues("{talk}"),
        sentences=shard_file("sentences"),
        models=lambda w: coreference_files(),
    output:
        shard_file("chains"),
    log:
        f"{OUT}/logs/summarization/resolve/{{talk}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/resolve/{{talk}}.{{shard}}.tsv"
    group:
        bundle("resolve_dialogues", lambda w: RANKER)
    threads: 1
    resources:
        mem_mb=need(1500 if RANKER else 8000),
        runtime=stage_minutes(500 if RANKER else 100_000),
    params:
        shard=shard_of,
        settings=lambda w: coreference_settings(),
        code=lambda w: code("dialogues_resolve.py"),
    script:
        "../scripts/dialogues_resolve.py"


rule extract_triples:
    input:
        corpus=dialogues("{talk}"),
        sentences=shard_file("sentences"),
        chains=shard_file("chains"),
    output:
        resolved=shard_file("triples"),
        unresolved=shard_file("unresolved_triples"),
    log:
        f"{OUT}/logs/summarization/extract/{{talk}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/extract/{{talk}}.{{shard}}.tsv"
    group:
        bundle("extract_triples")
    threads: 1
    resources:
        mem_mb=need(1000),
        runtime=stage_minutes(300),
    params:
        shard=shard_of,
        settings=SUMMARIZATION.openie.model_dump(),
        code=lambda w: code("dialogues_extract.py"),
    script:
        "../scripts/dialogues_extract.py"


rule link_turns:
    input:
        corpus=dialogues("{talk}"),
        parser=f"{SUMMARY_OUT}/discourse",
    output:
        shard_file("links"),
    log:
        f"{OUT}/logs/summarization/link/{{talk}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/link/{{talk}}.{{shard}}.tsv"
    group:
        bundle("link_turns")
    threads: 1
    resources:
        mem_mb=need(1500),
        runtime=stage_minutes(200),
    params:
        shard=shard_of,
        code=lambda w: code("dialogues_link.py"),
    script:
        "../scripts/dialogues_link.py"


rule segment_dialogues:
    input:
        corpus=dialogues("{talk}"),
        models=lambda w: shipped_downloads(SUMMARIZATION.model.topics.model),
    output:
        shard_file("topics"),
    log:
        f"{OUT}/logs/summarization/segment/{{talk}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/segment/{{talk}}.{{shard}}.tsv"
    group:
        bundle("segment_dialogues")
    threads: 1
    resources:
        mem_mb=need(500, per_gb=4000, of=["models"]),
        runtime=stage_minutes(200 if SUMMARIZATION.model.topics.model == "fast" else 3000),
    params:
        shard=shard_of,
        settings=SUMMARIZATION.model.topics.model_dump(),
        code=lambda w: code("dialogues_segment.py"),
    script:
        "../scripts/dialogues_segment.py"
