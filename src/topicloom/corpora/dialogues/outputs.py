"""The summaries that published systems wrote for SAMSum's test set."""

from pathlib import Path

PUBLISHED = {
    "published_bart": "src/baseline/test_generations.txt",
    "s_bart": "src/composit/test_generations.txt",
    "multi_view": "data/test_best_multi_attn.hypo",
    "coref_aware": "model_outputs/SAMSum_CorefAware_outputs.txt",
    "plm_annotator": "bart/summaries/samsum.txt",
}


def published_outputs(root: Path) -> dict[str, list[str]]:
    """Each system's summaries, in the order of the test split."""
    return {
        system: [line.strip() for line in (root / name).read_text("utf-8").splitlines()]
        for system, name in PUBLISHED.items()
    }
