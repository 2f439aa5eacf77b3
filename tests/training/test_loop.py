import logging

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from topicloom.errors import UserError
from topicloom.training.batches import shuffled_batches
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import choose_device
from topicloom.training.loop import fit
from topicloom.training.settings import TrainingSettings

CPU = torch.device("cpu")


class KilledError(Exception):
    pass


class Regression:
    sizes = np.ones(64, int)

    def __init__(self, dies_at=None, dev_scores=None):
        torch.manual_seed(0)
        self.model = nn.Sequential(nn.Linear(3, 16), nn.Dropout(0.1), nn.Linear(16, 1))
        self.inputs = torch.randn(64, 3)
        self.dies_at, self.dev_scores, self.steps, self.seen = dies_at, dev_scores, 0, []

    def collate(self, indices, rng):
        return self.inputs[indices] + float(rng.normal())

    def loss(self, batch, progress):
        self.steps += 1
        if self.steps == self.dies_at:
            raise KilledError
        return (self.model(batch)[:, 0].float() - batch.sum(1)).square().mean()

    def evaluate(self):
        self.seen.append(self.weights())
        if self.dev_scores:
            return self.dev_scores.pop(0)
        return -float((self.model(self.inputs)[:, 0] - self.inputs.sum(1)).square().mean())

    def weights(self):
        return nn.utils.parameters_to_vector(self.model.parameters()).detach().clone()

    def fit(self, seed=0, checkpoint=None, **changes):
        values = {"epochs": 10, "batch_tokens": 8, "learning_rate": 0.02, "checkpoint_seconds": 0}
        return fit(self.model, self, TrainingSettings(**values | changes), CPU, seed, checkpoint)


def test_learns_and_logs_its_curve(caplog):
    with caplog.at_level(logging.INFO):
        history = Regression().fit()
    assert max(score for _, score in history.dev_curve) > -0.02
    assert "step=8/80 loss=" in caplog.text


def test_the_seed_decides_the_weights():
    runs = [Regression() for _ in range(3)]
    for run, seed in zip(runs, (1, 1, 2), strict=True):
        run.fit(seed)
    assert torch.equal(runs[0].weights(), runs[1].weights())
    assert not torch.equal(runs[0].weights(), runs[2].weights())


def test_stops_early_and_keeps_the_best_weights():
    run = Regression(dev_scores=[1, 3, 2, 3, 9])
    assert run.fit(patience=2).steps == 32
    assert torch.equal(run.weights(), run.seen[1])


@pytest.mark.parametrize("changes", [{}, {"weight_average": 0.9}, {"optimizer": "adadelta"}])
@pytest.mark.parametrize("dies_at", [2, 17, 45])
def test_a_resumed_run_ends_like_an_unbroken_one(tmp_path, dies_at, changes):
    unbroken, resumed = Regression(), Regression()
    changes = changes | {"schedule": "linear", "warmup_steps": 5, "patience": 10}
    history = unbroken.fit(**changes)
    checkpoint = Checkpoint(tmp_path / "checkpoint.pt", "same")
    with pytest.raises(KilledError):
        Regression(dies_at).fit(checkpoint=checkpoint, **changes)
    assert resumed.fit(checkpoint=checkpoint, **changes) == history
    assert resumed.steps == 80 - (dies_at - 1)
    assert torch.equal(resumed.weights(), unbroken.weights())


def test_a_finished_checkpoint_serves_only_the_same_run(tmp_path):
    path = tmp_path / "checkpoint.pt"
    first, same, other, after_damage = (Regression() for _ in range(4))
    first.fit(checkpoint=Checkpoint(path, "a"))
    same.fit(checkpoint=Checkpoint(path, "a"))
    other.fit(checkpoint=Checkpoint(path, "b"))
    path.write_bytes(path.read_bytes()[:500])
    after_damage.fit(checkpoint=Checkpoint(path, "b"))
    assert (same.steps, other.steps, after_damage.steps) == (0, first.steps, first.steps)
    assert torch.equal(same.weights(), first.weights())


def test_a_diverging_run_says_so():
    run = Regression()
    run.inputs[0] = torch.nan
    with pytest.raises(UserError, match="learning rate"):
        run.fit()


def test_a_job_given_a_gpu_fails_without_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(UserError, match="finds no such GPU"):
        choose_device("cuda")


@given(st.lists(st.integers(1, 50), min_size=1, max_size=200), st.integers(1, 300))
def test_batches_hold_each_example_once_within_the_budget(sizes, budget):
    batches = shuffled_batches(np.array(sizes), budget, np.random.default_rng(0))
    assert sorted(index for batch in batches for index in batch) == list(range(len(sizes)))
    assert all(len(b) == 1 or len(b) * max(sizes[i] for i in b) <= budget for b in batches)
