"""The links that a batch of dialogues could have, and their features."""

from collections.abc import Sequence

import numpy as np

from topicloom.documents import Turn
from topicloom.summarization.discourse.cues import cues, nicknames

_NEIGHBOUR_COLUMNS = slice(1, 8)  # word classes, and the first few values


class Pairs:
    """Each turn as the dependent of each of the `window` turns before it.

    Turns are numbered through the batch. A grid has a row for each turn, whose column d is for
    the head d + 1 turns back. Pairs are listed in the order of the grid's `possible` cells.
    """

    def __init__(self, dialogues: Sequence[Sequence[Turn]], window: int) -> None:
        turns = [turn for dialogue in dialogues for turn in dialogue]
        self.position = np.concatenate([np.arange(len(dialogue)) for dialogue in dialogues])
        self.remaining = np.concatenate([np.arange(len(dialogue))[::-1] for dialogue in dialogues])
        back = np.arange(1, window + 1)
        self.possible = back <= self.position[:, None]
        self._heads = np.maximum(np.arange(len(turns))[:, None] - back, 0)
        self._head = self._heads[self.possible]
        self._dependent, self._column = np.nonzero(self.possible)

        names: dict[str, int] = {}
        speaker = np.array([names.setdefault(turn.speaker, len(names)) for turn in turns])
        self.same_speaker = (speaker[self._heads] == speaker[:, None]) & self.possible
        self.cues = [cues(turn.text) for turn in turns]
        called = list(map(nicknames, names))
        columns = [*self._turn_taking(speaker), *self._wording([called[n] for n in speaker])]
        self.features = np.array(columns, np.float32).T

    def grid(self, values: np.ndarray) -> np.ndarray:
        grid = np.zeros(self.possible.shape + values.shape[1:], values.dtype)
        grid[self.possible] = values
        return grid

    def table(self) -> np.ndarray:
        """Each pair's features, with the cues of its turns and of their inner neighbours."""
        turns = np.array([each.codes + each.values for each in self.cues], np.float32)
        brief, head, dependent = turns[:, _NEIGHBOUR_COLUMNS], self._head, self._dependent
        return np.hstack(
            [turns[dependent], turns[head], brief[dependent - 1], brief[head + 1], self.features]
        )

    def _between(self, grid: np.ndarray) -> np.ndarray:
        """For each pair, the sum over the turns between its two."""
        return (grid.cumsum(1) - grid)[self.possible]

    def _turn_taking(self, speaker: np.ndarray) -> list[np.ndarray]:
        head, dependent, own = self._head, self._dependent, self.same_speaker
        asks = np.array([each.asks for each in self.cues])[self._heads]
        silence = np.where(own.any(1), own.argmax(1), own.shape[1])  # since the speaker last spoke
        goes_on = np.roll(own[:, 0], -1)
        is_last = self.remaining[dependent] == 0
        speakers = speaker[self._heads]
        # By turn, head and nearer head: both heads have one speaker.
        again = np.tril(speakers[:, :, None] == speakers[:, None, :], -1)
        return [
            self._column,
            own[self.possible],
            self._between(own),
            self._between(~own[self._heads, 0]),
            self._between(asks),
            self._between(asks & ~own),
            self._between(~again.any(2)),
            again.sum(2)[self.possible],
            (again & asks[:, None, :]).sum(2)[self.possible],
            silence[dependent],
            silence[dependent] - self._column,
            silence[head],
            goes_on[head],
            goes_on[dependent],
            np.minimum(self.position[head], 3),
            is_last,
            (speaker[head - 1] == speaker[dependent]) & (self.position[head] > 0),
            (np.roll(speaker, -1)[dependent] == speaker[head]) & ~is_last,
        ]

    def _wording(self, called: list[frozenset[str]]) -> list[np.ndarray]:
        """Words in common, and whether either turn names the other's speaker."""
        rows = []
        for head, dependent in zip(self._head.tolist(), self._dependent.tolist(), strict=True):
            first, second = self.cues[head], self.cues[dependent]
            shared = len(first.words & second.words)
            rows.append(
                (
                    len(first.content & second.content),
                    shared / max(len(first.words) + len(second.words) - shared, 1),
                    not first.words.isdisjoint(called[dependent]),
                    not second.words.isdisjoint(called[head]),
                )
            )
        values = np.array(rows, np.float32).reshape(-1, 4)
        best = self.grid(values).max(1)
        return [*values.T, *(best[self._dependent] - values).T, best[self._head, -1]]
