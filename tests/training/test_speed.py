import numpy as np
import planted
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from topicloom.encoders.pretrained import key_mask, load_seq2seq, load_transformer
from topicloom.segmentation.examples import Examples
from topicloom.segmentation.fitting import SegmentationTask
from topicloom.segmentation.layers.crf import Crf
from topicloom.segmentation.settings import NetworkSettings
from topicloom.summarization.examples import Example, collate
from topicloom.summarization.network import Network
from topicloom.summarization.settings import ModelSettings
from topicloom.training.speed import Contestant, PlainTrainer
from topicloom.workflow import speed


@pytest.fixture(scope="module")
def enter(tmp_path_factory, tiny_bert):
    encoders = {"words": planted.encoders(tmp_path_factory.mktemp("words"), tiny_bert)["words"]}
    train, dev = (Examples.of(planted.documents(n, n), encoders) for n in (120, 20))
    training = {"batch_tokens": 1500, "learning_rate": 0.02}
    settings = NetworkSettings(hidden=16, layers=1, training=training)

    def contestant(plain):
        task = SegmentationTask.begin("textseg", settings, encoders, train, dev, "cpu", 0)
        task.token_groups = 1 if plain else 4
        return Contestant(task.model.network, task, settings.training, task.model.device)

    return contestant


def test_both_loops_learn_the_same_task_and_reach_the_table(enter, tmp_path):
    speed.race(enter, {"preset": "tiny", "seed": 0, "steps": 60}, tmp_path / "race.json")
    race = speed.Race.model_validate_json((tmp_path / "race.json").read_bytes())
    assert min(race.plain.dev_score, race.ours.dev_score) > -2  # Pk, negated
    row = dict(family="recurrent", model="textseg", corpus="planted", measure="Pk")
    speed.write_table([row | {"files": [tmp_path / "race.json"]}], tmp_path / "speed.md")
    ratio = race.ours.tokens_per_second / race.plain.tokens_per_second
    assert f"| {ratio:.2f} " in (tmp_path / "speed.md").read_text()


def test_the_plain_loop_has_as_many_batches_of_one_size_padded_alike_for_the_same_loss(enter):
    plain, ours = enter(True), enter(False)
    batches = PlainTrainer(plain.model, plain.task, plain.settings, plain.device, 0, {})._epoch(0)
    assert sorted(index for batch in batches for index in batch) == list(range(120))
    assert np.ptp([len(batch) for batch in batches]) <= 1
    padded, grouped = (own.task.collate(list(range(30)), None) for own in (plain, ours))
    assert len(padded.tokens["words"].ids) == 1 < len(grouped.tokens["words"].ids)
    torch.testing.assert_close(plain.task.loss(padded, 0), ours.task.loss(grouped, 0))


@given(st.lists(st.integers(1, 20), min_size=1, max_size=4), st.integers(2, 4))
def test_the_crf_of_a_gpu_equals_that_of_a_cpu(lengths, tags):
    torch.manual_seed(0)
    crf, emissions = Crf(tags), torch.randn(len(lengths), max(lengths), tags, requires_grad=True)
    crf.transitions.data.normal_()
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    for combine in (torch.logsumexp, torch.amax):
        results = []
        for method in (crf._by_doubling, crf._stepwise):
            futures = method(emissions, mask, combine)
            total = futures[:, 0].logsumexp(-1).sum() + 0 * crf.transitions.sum()
            results.append([futures, *torch.autograd.grad(total, [emissions, crf.transitions])])
        torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("lengths", [[9, 9], [9, 4]])
def test_the_mask_that_needs_no_waiting_changes_nothing(tiny_bert, lengths):
    model, ids = load_transformer(str(tiny_bert)), torch.randint(5, 50, (2, 9))
    real = torch.arange(9) < torch.tensor(lengths)[:, None]
    assert key_mask(model, real).dim() == 4
    ours, theirs = (model(ids, attention_mask=mask)[0] for mask in (key_mask(model, real), real))
    torch.testing.assert_close(ours, theirs)


def test_barts_masks_that_need_no_waiting_change_nothing(tiny_bart):
    bart = load_seq2seq(str(tiny_bart))
    batch = collate([Example((0, 9, 8, 7, 2), (0, 6, 5, 2)), Example((0, 9, 2), (0, 7, 8, 9, 2))])
    theirs = bart(**batch["source"], labels=batch["labels"]).logits
    torch.testing.assert_close(Network(bart, ModelSettings())(batch), theirs)
