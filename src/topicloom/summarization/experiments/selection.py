"""Which dialogues of a corpus a job takes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from topicloom.corpora.dialogues.store import load_split
from topicloom.documents import Dialogue, Split

Limits = Mapping[Split, tuple[int | None, int]]  # how many to take, and how many to skip


def sample(count: int, limit: int | None, skip: int = 0) -> list[int]:
    """Positions, the same in every run. A smaller sample is part of a larger one."""
    skip = min(skip, max(count - (limit or 1), 0))  # a small corpus has none to spare
    return sorted(np.random.default_rng(0).permutation(count)[skip:][:limit].tolist())


def chosen(corpus: Path, split: Split, limit: int | None, skip: int = 0) -> dict[int, Dialogue]:
    dialogues = load_split(corpus, split)
    return {position: dialogues[position] for position in sample(len(dialogues), limit, skip)}
