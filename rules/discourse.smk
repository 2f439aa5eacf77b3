# The discourse parser. STAC is non-commercial, so each run trains its own.

DISCOURSE_CORPUS = SUMMARIZATION.corpora[SUMMARIZATION.discourse_corpus]


rule train_discourse_parser:
    input:
        dialogues(SUMMARIZATION.discourse_corpus),
    output:
        directory(f"{SUMMARY_OUT}/discourse"),
    log:
        f"{OUT}/logs/summarization/discourse/train.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/discourse/train.tsv"
    threads: 1
    resources:
        mem_mb=need(2000),
        runtime=need(5, per_gb=1000),
    params:
        settings=SUMMARIZATION.discourse.model_dump(),
        seed=CONFIG.seeds[0],
        trained_on=lambda w: {
            "corpus": SUMMARIZATION.discourse_corpus,
            "licence": DISCOURSE_CORPUS.source and SOURCES[DISCOURSE_CORPUS.source].licence,
        },
        code=lambda w: code("discourse_train.py"),
    script:
        "../scripts/discourse_train.py"


rule score_discourse_parser:
    input:
        corpus=dialogues(SUMMARIZATION.discourse_corpus),
        parser=f"{SUMMARY_OUT}/discourse",
    output:
        f"{SUMMARY_SCORES}/stages/discourse.json",
    log:
        f"{OUT}/logs/summarization/discourse/score.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/discourse/score.tsv"
    threads: 1
    resources:
        mem_mb=need(1500),
        runtime=need(2, per_gb=100),
    params:
        preset=PRESET,
        seed=CONFIG.seeds[0],
        label=DISCOURSE_CORPUS.label or SUMMARIZATION.discourse_corpus,
        code=lambda w: code("discourse_score.py"),
    script:
        "../scripts/discourse_score.py"
