"""A small network that chooses each turn's head and names the relation. Nothing is pretrained."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from topicloom.summarization.discourse.cues import MOST_TOKENS
from topicloom.summarization.discourse.pairs import Pairs
from topicloom.summarization.discourse.settings import RELATIONS

UNLINKED = -1
CONTEXT = 2  # turns on each side that the network sees with a turn

_WIDTH = 64
_DROPOUT = 0.3
_TOKEN_DROPOUT = 0.25
_BATCH = 16  # dialogues
_LEARNING_RATE = 6e-3
_RELATION_WEIGHT = 0.5


class Inputs(NamedTuple):
    """A row for each turn, of whole dialogues."""

    tokens: Tensor
    values: Tensor
    neighbours: Tensor  # which turns of the context belong to the same dialogue
    possible: Tensor
    features: Tensor

    @classmethod
    def of(cls, pairs: Pairs, vocabulary: dict[str, int]) -> Self:
        tokens = np.zeros((len(pairs.cues), MOST_TOKENS), np.int64)
        for row, each in zip(tokens, pairs.cues, strict=True):
            row[: len(each.tokens)] = [vocabulary.get(token, 0) for token in each.tokens]
        values = np.log1p(np.array([each.values for each in pairs.cues], np.float32))
        offsets = np.arange(-CONTEXT, CONTEXT + 1)
        features = np.sign(pairs.features) * np.log1p(np.abs(pairs.features))
        arrays = (
            tokens,
            np.hstack([values, pairs.same_speaker[:, :3]]),
            (-offsets <= pairs.position[:, None]) & (offsets <= pairs.remaining[:, None]),
            pairs.possible,
            pairs.grid(np.hstack([features, features == 0])),
        )
        return cls(*map(torch.from_numpy, arrays))


class Network(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, tokens: int, values: int, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.tokens = nn.EmbeddingBag(tokens + 1, _WIDTH, mode="sum", padding_idx=0)
        self.tokens.weight.data *= 0.03
        self.values = nn.Linear(values, _WIDTH)
        self.context = nn.Linear((2 * CONTEXT + 1) * _WIDTH, _WIDTH)
        self.as_head = nn.Linear(2 * _WIDTH, 2 * _WIDTH)
        self.as_dependent = nn.Linear(2 * _WIDTH, 2 * _WIDTH)
        self.features = nn.Linear(features, _WIDTH)
        self.match = nn.Linear(_WIDTH, _WIDTH)
        self.output = nn.Linear(_WIDTH, 1 + len(RELATIONS))
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The grid of each head's log-probability, and each pair's logits of the relations."""
        tokens = inputs.tokens
        if self.training:
            tokens = tokens * (torch.rand(tokens.shape) > _TOKEN_DROPOUT)
        alone = self.dropout((self.tokens(tokens) + self.values(inputs.values)).relu())
        around = torch.stack([alone.roll(-n, 0) for n in range(-CONTEXT, CONTEXT + 1)], 1)
        context = self.context((around * inputs.neighbours[..., None]).flatten(1))
        turns = torch.cat([alone, self.dropout(context.relu())], 1)

        turn, column = inputs.possible.nonzero().T
        head, offered = self.as_head(turns).index_select(0, turn - column - 1).chunk(2, 1)
        dependent, sought = self.as_dependent(turns).index_select(0, turn).chunk(2, 1)
        features = self.features((inputs.features[turn, column] - self.mean) / self.spread)
        logits = self.output((head + dependent + features + self.match(offered * sought)).relu())
        grid = torch.full(inputs.possible.shape, -1e4).masked_scatter(inputs.possible, logits[:, 0])
        return grid.log_softmax(1), logits[:, 1:]

    def fit(self, inputs: Inputs, gold: Tensor, dialogues: list[Tensor], steps: int) -> None:
        """`gold` is the grid of relations, and each of `dialogues` lists a dialogue's rows."""
        features = inputs.features[inputs.possible]
        self.mean, self.spread = features.mean(0), features.std(0, correction=0) + 0.1
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1
        )
        waiting: list[int] = []
        for _ in range(steps):
            if len(waiting) < _BATCH:
                waiting = torch.randperm(len(dialogues)).tolist()
            rows = torch.cat([dialogues[number] for number in waiting[-_BATCH:]])
            del waiting[-_BATCH:]
            batch = Inputs(*(tensor[rows] for tensor in inputs))
            heads, relations = self(batch)
            linked = gold[rows] != UNLINKED
            loss = -(heads * linked / linked.sum(1, keepdim=True).clamp(min=1)).sum(1).mean()
            names = gold[rows][batch.possible]
            loss += _RELATION_WEIGHT * cross_entropy(relations, names, ignore_index=UNLINKED)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        self.eval()
