"""Finds the turns that each turn responds to or builds on, and names those relations.

Boosted trees over pair features and a few small networks err in different places, so each turn's
heads are chosen from the product of their probabilities.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import lightgbm
import numpy as np
import torch
from safetensors.torch import load_file, save_file

from topicloom.documents import Dialogue, Link, Turn
from topicloom.errors import UserError
from topicloom.summarization.discourse.network import CONTEXT, UNLINKED, Inputs, Network
from topicloom.summarization.discourse.pairs import Pairs
from topicloom.summarization.discourse.settings import RELATIONS, DiscourseSettings
from topicloom.training.folders import read_model, writing_model

_TRACK, _TREES, _NETWORKS = "discourse", "trees.txt", "networks.safetensors"

_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 16,
    "feature_fraction": 0.4,
    "lambda_l2": 5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_MIN_TOKEN_COUNT = 4
_ANOTHER_HEAD = 0.3  # the probability from which a head other than the best is linked too
_BATCH_TURNS = 1024


class _Piece(NamedTuple):
    """Turns of a dialogue, from `start`. Those outside `wanted` are only there as context."""

    dialogue: int
    start: int
    turns: Sequence[Turn]
    wanted: range


@dataclass(frozen=True)
class DiscourseParser:
    window: int
    vocabulary: dict[str, int]
    shape: tuple[int, int, int]  # of each network
    trees: lightgbm.Booster
    networks: torch.nn.ModuleList
    trained_on: dict[str, str | None] = field(default_factory=dict)  # a corpus, and its licence

    @classmethod
    def train(
        cls,
        train: Sequence[Dialogue],
        dev: Sequence[Dialogue],
        settings: DiscourseSettings,
        seed: int,
    ) -> Self:
        """Training has a fixed length and tunes nothing, so it learns from `dev` as well."""
        labelled = [(each, _gold(each, settings.window)) for each in (*train, *dev)]
        labelled = [(each, gold) for each, gold in labelled if (gold != UNLINKED).any()]
        if not labelled:
            raise UserError("the discourse parser's training data has no links between turns")
        dialogues = [each.turns for each, _ in labelled]
        gold = np.concatenate([gold for _, gold in labelled])
        pairs = Pairs(dialogues, settings.window)
        table = lightgbm.Dataset(pairs.table(), gold[pairs.possible] != UNLINKED)
        trees = lightgbm.train(_BOOSTING | {"seed": seed}, table, settings.trees)

        counts = Counter(token for each in pairs.cues for token in each.tokens)
        common = (token for token, count in counts.items() if count >= _MIN_TOKEN_COUNT)
        vocabulary = {token: number for number, token in enumerate(common, 1)}
        inputs = Inputs.of(pairs, vocabulary)
        shape = len(vocabulary), inputs.values.shape[-1], inputs.features.shape[-1]
        rows = list(torch.arange(len(gold)).split(list(map(len, dialogues))))
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            networks = [Network(*shape) for _ in range(settings.networks)]
            for network in networks:
                network.fit(inputs, torch.from_numpy(gold), rows, settings.steps)
        return cls(settings.window, vocabulary, shape, trees, torch.nn.ModuleList(networks))

    def save(self, folder: Path) -> None:
        config = {
            "trained_on": self.trained_on,
            "window": self.window,
            "networks": len(self.networks),
            "shape": self.shape,
            "vocabulary": self.vocabulary,
        }
        with writing_model(folder, _TRACK, config) as draft:
            (draft / _TREES).write_bytes(self.trees.model_to_string().encode())
            save_file(self.networks.state_dict(), draft / _NETWORKS)

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = read_model(folder, _TRACK)
        networks = torch.nn.ModuleList(Network(*config["shape"]) for _ in range(config["networks"]))
        networks.load_state_dict(load_file(folder / _NETWORKS))
        return cls(
            config["window"],
            config["vocabulary"],
            tuple(config["shape"]),
            lightgbm.Booster(model_str=(folder / _TREES).read_text()),
            networks.eval(),
            config["trained_on"],
        )

    def parse(self, dialogues: Sequence[Sequence[Turn]]) -> list[list[Link]]:
        """Each dialogue's links. Every turn but the first depends on one to three earlier ones."""
        links: list[list[Link]] = [[] for _ in dialogues]
        for batch in self._batches(dialogues):
            pairs = Pairs([piece.turns for piece in batch], self.window)
            chances, relations = self._guess(pairs)
            chosen = chances > _ANOTHER_HEAD
            chosen[np.arange(len(chances)), chances.argmax(1)] = True
            pieces = [piece for piece in batch for _ in piece.turns]
            for row, column in np.argwhere(chosen & pairs.possible).tolist():
                piece = pieces[row]
                if (turn := piece.start + int(pairs.position[row])) in piece.wanted:
                    relation = RELATIONS[relations[row, column]]
                    links[piece.dialogue].append(Link(turn - column - 1, turn, relation))
        return links

    def _batches(self, dialogues: Sequence[Sequence[Turn]]) -> Iterator[list[_Piece]]:
        """A long dialogue is cut into pieces, with all the context that features can reach."""
        batch, size = [], 0
        for number, turns in enumerate(dialogues):
            for first in range(1, len(turns), _BATCH_TURNS):
                wanted = range(first, first + _BATCH_TURNS)
                start = max(first - 2 * self.window - CONTEXT, 0)
                batch.append(_Piece(number, start, turns[start : wanted.stop + CONTEXT], wanted))
                size += len(batch[-1].turns)
                if size >= _BATCH_TURNS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    @torch.inference_mode()
    def _guess(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """The grids of each head's probability and of its likeliest relation."""
        inputs = Inputs.of(pairs, self.vocabulary)
        outputs = zip(*(network(inputs) for network in self.networks), strict=True)
        heads, relations = (torch.stack(each).mean(0) for each in outputs)
        by_trees = pairs.grid(np.log(self.trees.predict(pairs.table(), num_threads=1)))
        chances = ((heads + torch.from_numpy(by_trees)) / 2).softmax(1)
        return chances.numpy(), pairs.grid(relations.argmax(1).numpy())


def _gold(dialogue: Dialogue, window: int) -> np.ndarray:
    """The grid of relations. Links that point forward or past the window can't be learnt."""
    grid = np.full((len(dialogue.turns), window), UNLINKED)
    for link in dialogue.links:
        if 0 < (back := link.dependent - link.head) <= window:
            grid[link.dependent, back - 1] = RELATIONS.index(link.relation)
    return grid
