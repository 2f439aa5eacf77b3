"""The jobs between a prepared corpus and a model: overlap, word vectors and features."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topicloom.corpora.shards import WHOLE, Shard
from topicloom.corpora.store import Corpus
from topicloom.documents import Split
from topicloom.encoders.base import Encoder, open_encoder
from topicloom.encoders.cache import write_features
from topicloom.encoders.settings import WordSettings
from topicloom.integrity import reading
from topicloom.outputs import staged
from topicloom.training.settings import Device

log = logging.getLogger(__name__)
PARTS: dict[str, tuple[Split, ...]] = {"fit": ("train", "dev"), "test": ("test",)}


def write_overlap(corpus: Path, tests: list[Path], target: Path, shard: Shard = WHOLE) -> None:
    from topicloom.corpora.overlap import overlapping

    _write(overlapping(Corpus(corpus), [Corpus(test) for test in tests], shard), target)


def join_overlap(shards: Sequence[Path], target: Path) -> None:
    parts = [read_overlap(shard) for shard in shards]
    _write({split: [n for part in parts for n in part[split]] for split in parts[0]}, target)


def _write(found: dict[Split, list[int]], target: Path) -> None:
    log.info("left out: %s", {split: len(positions) for split, positions in found.items()})
    with staged(target) as draft:
        draft.write_text(json.dumps(found))


def read_overlap(overlap: Path) -> dict[Split, list[int]]:
    with reading(overlap):
        return dict(json.loads(overlap.read_bytes()))


def usable(overlap: Path, split: Split, count: int) -> list[int]:
    """Of a split's first `count` documents, those that overlap no test set."""
    excluded = set(read_overlap(overlap).get(split, ()))
    return [position for position in range(count) if position not in excluded]


def learn_vectors(settings: dict[str, Any], corpus: Path, overlap: Path, target: Path) -> None:
    from topicloom.encoders.word_vectors import train_vectors

    documents = Corpus(corpus).split("train")
    texts = (documents[n].units for n in usable(overlap, "train", len(documents)))
    with staged(target) as draft:
        train_vectors(texts, WordSettings(**settings)).save(draft)


def convert_vectors(settings: dict[str, Any], download: Path, target: Path) -> None:
    from topicloom.encoders.word_vectors import read_vectors

    file = max(download.iterdir(), key=lambda path: path.stat().st_size)
    with staged(target) as draft:
        read_vectors(file, WordSettings(**settings)).save(draft)


def encoder_of(settings: dict[str, Any], vectors: str | None, device: Device) -> Encoder:
    return open_encoder(settings, Path(vectors) if vectors else None, device)


def encode_corpus(encoder: Encoder, corpus: Path, part: str, shard: Shard, target: Path) -> None:
    splits = {split: Corpus(corpus).split(split) for split in PARTS[part]}
    write_features(target, encoder, splits, shard)
