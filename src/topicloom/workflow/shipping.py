"""The jobs that train the shipped segmenters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicloom.corpora.store import Corpus
from topicloom.documents import Segmented, Split
from topicloom.segmentation.own.settings import AccurateSettings, FastSettings
from topicloom.workflow.encoding import usable


def train_shipped(
    run: Mapping[str, Any],
    corpora: Mapping[str, tuple[Path, Path]],
    fast: Path | None,
    target: Path,
) -> None:
    """`corpora` has each training corpus's prepared folder and its overlap with the tests.
    Given a trained `fast`, this trains `accurate`."""
    from topicloom.segmentation.own.recipe import Splits, train_accurate, train_fast

    def kept(corpus: Path, overlap: Path, split: Split) -> list[Segmented]:
        documents = list(Corpus(corpus).split(split))
        return [documents[position] for position in usable(overlap, split, len(documents))]

    splits = {name: Splits(kept(*own, "train"), kept(*own, "dev")) for name, own in corpora.items()}
    settings, device, seed = run["settings"], run["device"], run["seed"]
    if fast:
        train_accurate(splits, AccurateSettings(**settings), fast, device, seed).save(target)
    else:
        train_fast(splits, FastSettings(**settings), device, seed).save(target)
