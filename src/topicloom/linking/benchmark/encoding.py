"""The jobs that read each description once, for all models and seeds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from topicloom.corpora.lines import write_lines
from topicloom.corpora.shards import Shard
from topicloom.integrity import sealed
from topicloom.linking.benchmark.data import ENCODED, Data
from topicloom.linking.keywords import Gist
from topicloom.readers.knowledge_base import Entity


def extract_keywords(corpus: Path, shard: Shard, target: Path) -> None:
    data = Data(corpus)
    _encode(data, shard, lambda entity: Gist.of(entity, data.entities.names), target)


def tokenize_descriptions(run: dict[str, Any], corpus: Path, shard: Shard, target: Path) -> None:
    from topicloom.encoders.pretrained import load_tokenizer
    from topicloom.linking.matchers.pairs import PairMaker

    maker = PairMaker(load_tokenizer(run["encoder"]), run["max_tokens"], {})
    _encode(Data(corpus), shard, maker.tokens, target)


def _encode(data: Data, shard: Shard, encode: Callable[[Entity], Any], target: Path) -> None:
    entities = data.entities.stretch(shard.of(len(data.entities)))
    with sealed(target) as draft:
        write_lines(draft / ENCODED, map(encode, entities))
