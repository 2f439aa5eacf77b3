"""A text and a description as one token sequence, in which the mention can be found."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from topicloom.linking.questions import Question
from topicloom.readers.knowledge_base import Entity

_CHARACTERS_PER_TOKEN = 8  # text further away than this allows is not even tokenized

# By id: each entity, or what `PairMaker.tokens` gave for it earlier.
Entities = Mapping[str, Entity] | Mapping[str, list[int]]


@dataclass(frozen=True, slots=True)
class Pair:
    """[CLS] text [SEP] description [SEP]"""

    text: list[int]  # with its [CLS] and [SEP]
    description: array[int]  # a ninth of the memory of a list
    first: int  # the positions of the mention's first and last tokens
    last: int

    def __len__(self) -> int:
        return len(self.text) + len(self.description)


class PairBatch(NamedTuple):
    ids: Tensor
    segments: Tensor  # 0 in the text, 1 in the description
    mask: Tensor
    ends: Tensor  # pairs x 2: first and last

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> PairBatch:
        ids = pad_sequence([torch.tensor([*p.text, *p.description]) for p in pairs], True)
        positions = torch.arange(ids.shape[1])
        mask = positions < torch.tensor([[len(pair)] for pair in pairs])
        segments = mask & (positions >= torch.tensor([[len(pair.text)] for pair in pairs]))
        return cls(ids, segments.long(), mask, torch.tensor([[p.first, p.last] for p in pairs]))


class PairMaker:
    def __init__(self, tokenizer: Any, max_tokens: int, entities: Entities) -> None:
        self.tokenizer, self.max_tokens, self.entities = tokenizer, max_tokens, entities
        self.reach = _CHARACTERS_PER_TOKEN * max_tokens
        # bert-base-chinese knows no capitals, and its tokenizer doesn't remove them.
        self.lower = tokenizer.unk_token in tokenizer.tokenize("Ab")
        self.descriptions: dict[str, array[int]] = {}

    def pairs(self, question: Question, candidates: Sequence[str]) -> list[Pair]:
        """The text keeps the tokens round its mention, and at least half of the room."""
        if not candidates:
            return []
        origin = max(question.span.start - self.reach, 0)
        ids, offsets = self._encode(question.passage.text[origin : question.span.end + self.reach])
        last = max(bisect_left(offsets, question.span.end - origin, key=lambda at: at[0]) - 1, 0)
        first = bisect_right(offsets, question.span.start - origin, key=lambda at: at[1])
        first = min(first, last)
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        room, pairs = self.max_tokens - 3, []
        for candidate in candidates:
            description = self._description(candidate)
            width = min(len(ids), max(room - len(description), room // 2))
            left = min(max(first - max(width - (last - first + 1), 0) // 2, 0), len(ids) - width)
            pairs.append(
                Pair(
                    [opening, *ids[left : left + width], closing],
                    description[: room - width] + array("i", [closing]),
                    first - left + 1,
                    min(last - left + 1, width),
                )
            )
        return pairs

    def tokens(self, entity: Entity) -> list[int]:
        text = f"{entity.name}: {entity.description}"[: self.reach]
        return self._encode(text)[0][: self.max_tokens]

    def _description(self, identifier: str) -> array[int]:
        if identifier not in self.descriptions:
            if not isinstance(entity := self.entities[identifier], Entity):
                return array("i", entity)
            self.descriptions[identifier] = array("i", self.tokens(entity))
        return self.descriptions[identifier]

    def _encode(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        if self.lower:
            text = "".join(character.lower()[0] for character in text)  # offsets stay as they are
        found = self.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return found["input_ids"], found["offset_mapping"]
