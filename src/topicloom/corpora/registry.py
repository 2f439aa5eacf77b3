"""The corpus formats by name. Each entry names a `Format` (see formats/base.py)."""

_PACKAGE = "topicloom.corpora.formats"

FORMATS: dict[str, str] = {
    "jsonl": f"{_PACKAGE}.jsonl:JSONL",
    "markdown": f"{_PACKAGE}.markdown:MARKDOWN",
    "ref": f"{_PACKAGE}.ref:REF",
    "wikitext": f"{_PACKAGE}.wikitext:WIKITEXT",
    "wiki727k": f"{_PACKAGE}.wiki727k:WIKI727K",
    "wiki727k_archive": f"{_PACKAGE}.wiki727k:WIKI727K_ARCHIVE",
    "wikisection": f"{_PACKAGE}.wikisection:WIKISECTION",
    "cities": f"{_PACKAGE}.chen:CITIES",
    "elements": f"{_PACKAGE}.chen:ELEMENTS",
    "choi_clean": f"{_PACKAGE}.composed:CHOI_CLEAN",
    "fiction": f"{_PACKAGE}.titled:FICTION",
    "wikipedia300": f"{_PACKAGE}.titled:WIKIPEDIA300",
    "jeong": f"{_PACKAGE}.jeong:JEONG",
    "dewiki": f"{_PACKAGE}.wikipedias:DEWIKI",
    "zhwiki": f"{_PACKAGE}.wikipedias:ZHWIKI",
    "dialseg711": f"{_PACKAGE}.dialogues:DIALSEG711",
    "qmsum": f"{_PACKAGE}.dialogues:QMSUM",
    "superdialseg": f"{_PACKAGE}.dialogues:SUPERDIALSEG",
    "gum": f"{_PACKAGE}.discourse:GUM",
    "rst_dt": f"{_PACKAGE}.discourse:RST_DT",
    "gensim_wikipedia": f"{_PACKAGE}.wikitext:GENSIM_WIKIPEDIA",
    "sample_pages": f"{_PACKAGE}.samples:SAMPLE_PAGES",
    "sample_edus": f"{_PACKAGE}.samples:SAMPLE_EDUS",
}
EMBEDDED = {"gensim_wikipedia", "sample_pages", "sample_edus"}  # these need no source or path
