"""From dialogues to the tensors that the network reads."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from topicloom.documents import Turn
from topicloom.summarization.settings import Graph, ModelSettings
from topicloom.summarization.structures import Structure
from topicloom.summarization.transcripts import line

if TYPE_CHECKING:
    from topicloom.summarization.geometric import Data

Tokens = tuple[int, ...]
Batch = dict[str, Any]
IGNORED = -100  # the label of padding
_PHRASE_TOKENS = 24
_SHORT_PHRASE = 5  # tokens. Most phrases are no longer, so these are padded apart from the rest.


@dataclass(frozen=True, slots=True)
class Example:
    source: Tokens
    target: Tokens = ()
    # Their nodes are `spans` of the source's tokens, or `phrases` of tokens.
    graphs: dict[Graph, Data] = field(default_factory=dict)

    @property
    def phrases(self) -> list[Tokens]:
        return self.graphs["action"].phrases if "action" in self.graphs else []


class ExampleMaker:
    def __init__(self, tokenizer: Any, settings: ModelSettings) -> None:
        self.tokenizer, self.settings = tokenizer, settings

    def length(self, turns: Sequence[Turn]) -> int:
        """Of the source, were it not cut."""
        return len(self._encode(self._text(turns), None).input_ids)

    def __call__(self, turns: Sequence[Turn], structure: Structure, summary: str = "") -> Example:
        settings, text = self.settings, self._text(turns)
        source = self._encode(text, settings.source_tokens)
        target = self._encode(summary, settings.target_tokens).input_ids if summary else ()
        example = Example(tuple(source.input_ids), tuple(target))
        if not settings.graphs.kinds:
            return example
        from topicloom.summarization.graphs import build_graph, rewired

        # Where each turn's tokens start. A turn past the cut gets the closing token.
        offsets = len(settings.prompt) + np.cumsum([0, *(len(line(turn)) + 1 for turn in turns)])
        ends = np.maximum.accumulate([end for _, end in source.offset_mapping])
        edges = np.searchsorted(ends, offsets, side="right").clip(max=len(ends) - 1)
        rng = np.random.default_rng(zlib.crc32(text.encode()))
        for kind in settings.graphs.kinds:
            graph = build_graph(kind, structure, len(turns))
            if settings.graphs.random_edges:
                graph = rewired(graph, rng)
            if kind == "action":
                graph.phrases = [*map(tuple, self._encode(graph.phrases, _PHRASE_TOKENS).input_ids)]
            else:
                first, last = torch.from_numpy(edges)[graph.pop("turns")].T
                graph.spans = torch.stack([first, last.maximum(first + 1)], 1)
            example.graphs[kind] = graph
        return example

    def _text(self, turns: Sequence[Turn]) -> str:
        return self.settings.prompt + "\n".join(map(line, turns))

    def _encode(self, text: str | list[str], limit: int | None) -> Any:
        return self.tokenizer(
            text,
            truncation=limit is not None,
            max_length=limit,
            return_offsets_mapping=True,
            split_special_tokens=True,  # a "</s>" that someone typed is text
        )


def padded(rows: Sequence[Tokens]) -> dict[str, Tensor]:
    lengths = torch.tensor([len(row) for row in rows])
    real = torch.arange(int(lengths.max())) < lengths[:, None]
    tokens = torch.from_numpy(np.fromiter(chain(*rows), np.int64))
    ids = tokens.new_zeros(real.shape).masked_scatter_(real, tokens)
    return {"input_ids": ids, "attention_mask": real}


def collate(examples: Sequence[Example]) -> Batch:
    batch: Batch = {"source": padded([example.source for example in examples]), "graphs": {}}
    if examples[0].target:
        targets = [torch.tensor(example.target) for example in examples]
        batch["labels"] = pad_sequence(targets, batch_first=True, padding_value=IGNORED)
    for kind in examples[0].graphs:
        batch["graphs"][kind] = _joined([example.graphs[kind] for example in examples])
    if phrases := distinct_phrases(examples):
        row = {phrase: number for number, phrase in enumerate(phrases)}
        rows = [row[phrase] for example in examples for phrase in example.phrases]
        batch["graphs"]["action"]["rows"] = torch.tensor(rows)
        short = sum(len(phrase) <= _SHORT_PHRASE for phrase in phrases)
        batch["phrases"] = [padded(part) for part in (phrases[:short], phrases[short:]) if part]
    return batch


def distinct_phrases(examples: Sequence[Example]) -> list[Tokens]:
    phrases = dict.fromkeys(phrase for example in examples for phrase in example.phrases)
    return sorted(phrases, key=len)


def _joined(graphs: list[Data]) -> dict[str, Tensor]:
    """One graph of them all. `slots` has a row for each dialogue, with its nodes' numbers, and
    `places` says where in those rows each node stands."""
    from topicloom.summarization.geometric import Batch as GraphBatch
    from topicloom.summarization.geometric import to_dense_batch

    whole = GraphBatch.from_data_list(graphs, exclude_keys=["phrases"])
    slots, real = to_dense_batch(torch.arange(whole.num_nodes), whole.batch)
    own = {key: whole[key] for key in ("edge_index", "edge_type", "spans") if key in whole}
    return own | {"slots": slots, "real": real, "places": real.flatten().nonzero()[:, 0]}
