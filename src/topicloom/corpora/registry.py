"""The corpus formats by name. Each entry names a `Format` (see formats/base.py)."""

_PACKAGE = "topicloom.corpora.formats"

FORMATS: dict[str, str] = {
    "wikitext": f"{_PACKAGE}.wikitext:WIKITEXT",
    "gensim_wikipedia": f"{_PACKAGE}.wikitext:GENSIM_WIKIPEDIA",
    "wiki727k": f"{_PACKAGE}.wiki727k:WIKI727K",
    "wiki727k_archive": f"{_PACKAGE}.wiki727k:WIKI727K_ARCHIVE",
    "ref": f"{_PACKAGE}.ref:REF",
}
