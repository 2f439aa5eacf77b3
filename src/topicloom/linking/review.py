"""A second look, with neural networks, at the mentions that the ranker is in doubt about."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from topicloom.linking.evidence import Rows

TOP = 3  # candidates that the cross-encoder reads

_UNRELATED = 0.1  # the cosine at which similarity speaks neither for a candidate nor against it
_PULL = np.array([20.0, 0.2, 5.0, 1.0])  # towards the default weights, against the dev set's loss
_THRESHOLDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.97, 0.995)
_ENOUGH = 300  # dev mentions to choose a threshold on
_WORTH = 0.003  # accuracy for which a higher threshold is worth its time


def signals(
    log_chances: np.ndarray, similarity: np.ndarray, cross: np.ndarray | None
) -> np.ndarray:
    """For one mention: its rows x (ranker, similarity, cross-encoder, NIL)."""
    table = np.zeros((len(log_chances), 4))
    table[:, 0], table[:-1, 1], table[-1, 3] = log_chances, similarity - _UNRELATED, 1
    if cross is not None:
        table[:-1, 2] = cross.min()  # for those that it did not read
        table[leading(log_chances), 2] = cross
    return table


def leading(log_chances: np.ndarray) -> np.ndarray:
    return np.argsort(-log_chances[:-1], kind="stable")[:TOP]


class Review(BaseModel):
    doubt_below: float = _THRESHOLDS[-1]  # the ranker's best probability
    weights: tuple[float, float, float, float] = (1.0, 6.0, 0.0, 0.0)

    def doubts(self, log_chances: np.ndarray) -> bool:
        return len(log_chances) > 1 and np.exp(log_chances.max()) < self.doubt_below

    def log_chances(self, table: np.ndarray) -> np.ndarray:
        logits = table @ self.weights
        return logits - np.logaddexp.reduce(logits)

    @classmethod
    def fit(
        cls, tables: Sequence[np.ndarray], golds: Sequence[int], total: int, nil: bool
    ) -> Review:
        """On the doubtful among `total` dev mentions. `nil` says whether any label is NIL."""
        from scipy.optimize import minimize

        default = cls()
        if not tables:
            return default
        rows, joined = Rows(np.array([len(table) for table in tables])), np.concatenate(tables)
        right = rows.starts + golds

        def loss(weights: np.ndarray) -> float:
            pull = _PULL @ (weights - default.weights) ** 2 / 2
            return pull - rows.log_softmax(joined @ weights)[right].sum()

        bounds = [(0, None), (0, None), (0, None), (None, None) if nil else (0, 0)]
        fitted = cls(weights=tuple(minimize(loss, default.weights, bounds=bounds).x))
        if total < _ENOUGH:
            return fitted
        sure = np.array([np.exp(table[:, 0].max()) for table in tables])
        gains = np.array(
            [
                int(fitted.log_chances(table).argmax() == gold) - int(table[:, 0].argmax() == gold)
                for table, gold in zip(tables, golds, strict=True)
            ]
        )
        gained = {below: gains[sure < below].sum() / total for below in _THRESHOLDS}
        below = next(below for below in gained if gained[below] >= max(gained.values()) - _WORTH)
        return cls(doubt_below=below, weights=fitted.weights)
