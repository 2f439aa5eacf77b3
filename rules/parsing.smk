# Parsing and coreference: their scores, Stanza's official models, and training the shipped ones.

from topicloom.summarization.coreference.settings import RankerSettings
from topicloom.summarization.parsing import folders as parsing_folders
from topicloom.summarization.parsing.settings import CompactSettings

STANZA = f"{CONFIG.downloads}/stanza"
os.environ["STANZA_RESOURCES_DIR"] = os.path.abspath(STANZA)


def parser_settings():
    return SUMMARIZATION.parsing.model_dump()


def coreference_settings():
    return SUMMARIZATION.coreference.model_dump()


def official_downloads():
    chosen = {
        "depparse": SUMMARIZATION.parsing.models == "official",
        "coref": SUMMARIZATION.coreference.method == "stanza",
    }
    return {processor: f"{STANZA}/en/{processor}" for processor in chosen if chosen[processor]}


def parser_files():
    """For input: the weights, so that new ones rerun what they made."""
    models = SUMMARIZATION.parsing.models
    if models == "official":
        return [official_downloads()["depparse"]]
    return [str(parsing_folders.compact_folder(models) / name) for name in parsing_folders.FILES]


def coreference_files():
    if SUMMARIZATION.coreference.method == "stanza":
        return [official_downloads()["coref"]]
    return [str(parsing_folders.ranker_file(SUMMARIZATION.coreference.ranker))]


if "summarization" in tracks_to_run():
    DOWNLOADS.update(official_downloads().values())


rule fetch_stanza:
    output:
        directory(f"{STANZA}/en/{{processor}}"),
    log:
        f"{OUT}/logs/fetch/stanza.{{processor}}.log",
    wildcard_constraints:
        processor="depparse|coref",
    localrule: True
    script:
        download_script("fetch_stanza.py")


rule score_parsing:
    input:
        gum=source_folder("gum"),
        models=parser_files(),
    output:
        f"{SUMMARY_SCORES}/stages/parsing.json",
    log:
        f"{OUT}/logs/summarization/score_parsing.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/score_parsing.tsv"
    threads: 1
    resources:
        mem_mb=need(2000 if COMPACT_PARSER else 4000),
        runtime=need(5 if COMPACT_PARSER else 60),
    params:
        settings=parser_settings(),
        preset=PRESET,
        code=lambda w: code("parsing_score.py"),
    script:
        "../scripts/parsing_score.py"


rule score_coreference:
    input:
        gum=source_folder("gum"),
        models=parser_files() + coreference_files(),
    output:
        f"{SUMMARY_SCORES}/stages/coreference.json",
    log:
        f"{OUT}/logs/summarization/score_coreference.log",
    benchmark:
        f"{OUT}/benchmarks/summarization/score_coreference.tsv"
    threads: 1
    resources:
        mem_mb=need(2000 if RANKER else 8000),
        runtime=need(5 if RANKER else 120),
    params:
        parsing=parser_settings(),
        settings=coreference_settings(),
        preset=PRESET,
        code=lambda w: code("coreference_score.py"),
    script:
        "../scripts/coreference_score.py"


rule train_compact_parser:
    input:
        gum=source_folder("gum"),
        ewt=source_folder("ud_ewt"),
        vectors=pretrained(CompactSettings().vectors_from),
    output:
        directory(f"{SHIPPING}/models/parsing"),
    log:
        f"{SHIPPING}/logs/train/parsing.log",
    benchmark:
        f"{SHIPPING}/benchmarks/train/parsing.tsv"
    threads: 1
    resources:
        mem_mb=need(4000),
        runtime=need(120),
    params:
        settings=CompactSettings().model_dump(),
        seed=CONFIG.seeds[0],
        code=lambda w: code("parsing_train.py"),
    script:
        "../scripts/parsing_train.py"


rule train_mention_ranker:
    input:
        gum=source_folder("gum"),
        parser=f"{SHIPPING}/models/parsing",
    output:
        directory(f"{SHIPPING}/models/coreference"),
    log:
        f"{SHIPPING}/logs/train/coreference.log",
    benchmark:
        f"{SHIPPING}/benchmarks/train/coreference.tsv"
    threads: 1
    resources:
        mem_mb=need(4000),
        runtime=need(30),
    params:
        settings=RankerSettings().model_dump(),
        genres=CompactSettings().genres,
        seed=CONFIG.seeds[0],
        code=lambda w: code("coreference_train.py"),
    script:
        "../scripts/coreference_train.py"


rule ship_parsing:
    """Train the compact parser and the mention ranker, and make them the package's."""
    input:
        f"{SHIPPING}/models/parsing",
        f"{SHIPPING}/models/coreference",
    # No output: Snakemake would delete the old weights before the new ones were whole.
    log:
        f"{SHIPPING}/logs/ship_parsing.log",
    localrule: True
    script:
        "../scripts/parsing_ship.py"
