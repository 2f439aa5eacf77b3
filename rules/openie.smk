# The triples' score. They come from rules, so there is nothing to train.


rule score_openie:
    input:
        benchie=source_folder("benchie"),
        models=parser_files(),
    output:
        f"{SUMMARY_SCORES}/stages/openie.json",
    log:
        f"{OUT}/logs/summarization/score_openie.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/score_openie.tsv"
    threads: 1
    resources:
        mem_mb=need(3000),
        runtime=need(10),
    params:
        settings=SUMMARIZATION.openie.model_dump(),
        parsing=parser_settings(),
        preset=PRESET,
        code=lambda w: code("openie_score.py"),
    script:
        "../scripts/openie_score.py"
