"""Ranking a mention's candidates and NIL against each other: fixed weights, then boosted trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topicloom.linking.evidence import Columns, Rows

# Log odds for one unit of evidence. They need no labels, and the trees learn only what they miss.
WEIGHTS = {
    "order": 1.0,
    "popularity": 1.0,
    "labelled": 1.0,
    "detail": 1.5,
    "main_name": 0.5,
    "named_in_full": 2.0,
    "neighbours": 0.7,
    "associates": 0.7,
    "overlap": 3.5,
    "qualifiers": 1.2,
    "graph": 0.5,
    "kinship": 8.0,
    "resemblance_words": 5.0,
}
NIL_LOGIT = -2.0

_TREES = {
    "learning_rate": 0.06,
    "num_leaves": 31,
    "extra_trees": True,
    "min_data_in_leaf": 20,
    "lambda_l2": 10.0,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "metric": "None",
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_PATIENCE = 30


def weighted(columns: Columns, rows: Rows) -> np.ndarray:
    terms = [weight * columns[name] for name, weight in WEIGHTS.items() if name in columns]
    return np.sum(terms, 0, dtype=np.float64) + NIL_LOGIT * rows.nil


@dataclass(frozen=True)
class Table:
    """What the trees see of some mentions."""

    rows: Rows
    logits: np.ndarray  # from the fixed weights
    features: np.ndarray

    @classmethod
    def of(cls, columns: Columns, rows: Rows) -> Table:
        """Each value, and its lead over the best other candidate. NIL's row so sees the best."""
        logits = weighted(columns, rows)
        values = np.column_stack([logits, *columns.values()]).astype(np.float32)
        rivals = np.where(rows.nil[:, None], -np.inf, values)
        best = rows.each(np.maximum, rivals)
        leads = rivals == best
        second = rows.each(np.maximum, np.where(leads, -np.inf, rivals))
        alone = leads & (rows.each(np.add, leads.astype(np.int32)) == 1)
        margins = np.nan_to_num(values - np.where(alone, second, best), posinf=np.nan)
        features = np.column_stack([rows.nil, rows.spread(rows.sizes), values, margins])
        return cls(rows, logits, features.astype(np.float32))

    def take(self, mentions: np.ndarray) -> Table:
        kept = self.rows.spread(mentions)
        return Table(Rows(self.rows.sizes[mentions]), self.logits[kept], self.features[kept])

    @classmethod
    def joined(cls, tables: list[Table]) -> Table:
        rows = Rows(np.concatenate([table.rows.sizes for table in tables]))
        logits = np.concatenate([table.logits for table in tables])
        return cls(rows, logits, np.concatenate([table.features for table in tables]))


@dataclass(frozen=True)
class Trees:
    booster: Any
    knows_nil: bool  # labels without NIL must not teach that there is none

    @classmethod
    def fit(
        cls,
        train: tuple[Table, np.ndarray],
        dev: tuple[Table, np.ndarray],
        knows_nil: bool,
        settings: dict[str, int],
    ) -> Trees | None:
        """Minimise the softmax loss of the right rows. None if no tree helps on `dev`."""
        import lightgbm

        def log_chances(table: Table, boost: np.ndarray) -> np.ndarray:
            return table.rows.log_softmax(table.logits + boost - 1e4 * (table.rows.nil > knows_nil))

        def objective(boost: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
            chances = np.exp(log_chances(train[0], boost))
            return chances - train[1], chances * (1 - chances)

        def dev_loss(boost: np.ndarray, _: object = None) -> tuple[str, float, bool]:
            return "loss", -float(log_chances(dev[0], boost)[dev[1]].mean()), False

        data = lightgbm.Dataset(train[0].features, train[1], params=_TREES).construct()
        if not any(map(data.feature_num_bin, range(data.num_feature()))):
            return None  # too few rows for any split
        booster = lightgbm.train(
            _TREES | settings | {"objective": objective},
            data,
            valid_sets=[data.create_valid(dev[0].features, dev[1])],
            feval=dev_loss,
            callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)],
        )
        helps = booster.best_score["valid_0"]["loss"] < dev_loss(np.zeros(len(dev[1])))[1]
        return cls(booster, knows_nil) if helps else None

    @classmethod
    def from_text(cls, text: str, knows_nil: bool) -> Trees:
        import lightgbm

        return cls(lightgbm.Booster(model_str=text), knows_nil)

    def logits(self, table: Table) -> np.ndarray:
        rows = table.rows
        logits = table.logits + self.booster.predict(table.features, num_threads=1)
        if self.knows_nil:
            return logits
        # The candidates are ranked anew, and together keep the odds that they had against NIL.
        before, after = (
            rows.each(np.logaddexp, np.where(rows.nil, -1e4, one)) for one in (table.logits, logits)
        )
        return np.where(rows.nil, table.logits, logits + before - after)
