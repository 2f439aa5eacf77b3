"""What the report calls the systems and the measures, in the order in which it shows them."""

MEASURES = {"rouge1": "R-1", "rouge2": "R-2", "rougeL": "R-L", "rougeLsum": "R-Lsum"}
OURS = {
    "lead3": "Lead-3",
    "bart": "BART",
    "discourse": "+ discourse graph",
    "action": "+ action graph",
    "both": "+ both graphs",
    "topics": "+ both + topic segments",
}
ABLATIONS = {
    "sequential": "+ both, fused in sequence",
    "gates_zero": "+ both, gates from 0",
    "no_coreference": "+ both, no coreference",
}
PUBLISHED = {
    "published_bart": "BART, Chen and Yang's",
    "s_bart": "S-BART",
    "multi_view": "Multi-View BART",
    "coref_aware": "Coreference-Aware",
    "plm_annotator": "DialoGPT annotator",
}
LABELS = {
    **OURS,
    **ABLATIONS,
    "random": "+ random graphs",
    "default": "flan-t5-base, untuned",
    **PUBLISHED,
}
NOTES = {
    "default": "By its makers' account, SAMSum's training set is in its training mix, so on SAMSum "
    "it is not zero-shot.",
    **dict.fromkeys(
        PUBLISHED,
        "Its authors' released summaries, rescored here. These systems were trained on all of "
        "SAMSum, and some on the larger BART.",
    ),
}


def label(system: str) -> str:
    """A system that the config adds goes by its name."""
    return LABELS.get(system, system)
