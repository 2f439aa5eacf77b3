"""Training on a user's documents, and rebuilding the tiers, end to end on tiny data."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from topicloom import Segmenter, UserError
from topicloom.cli.main import main
from topicloom.corpora.store import write_corpus
from topicloom.documents import Section, Segmented
from topicloom.segmentation.own.folders import SHIPPED
from topicloom.workflow.shipping import train_shipped


def documents(count, seed):
    """A convention that only training can teach: a segment opens where "however" does."""
    rng = np.random.default_rng(seed)
    words = ["oven", "wheel", "star", "river", "stone", "glass", "paper"]
    for number in range(count):
        starts = [0, *np.cumsum(rng.integers(3, 7, 3)).tolist()]
        units = [
            f"{'However' if at in starts else 'Then'} {' '.join(rng.choice(words, 4))}."
            for at in range(starts[-1] + 4)
        ]
        yield Segmented(str(number), units, [Section(start) for start in starts])


def written(path, labelled):
    lines = ({"segments": [each.units[a:b] for a, b in each.spans]} for each in labelled)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.mark.parametrize("model, epochs", [("fast", 10), ("textseg", 30)])
def test_the_command_learns_a_users_convention(model, epochs, tmp_path):
    data, out = written(tmp_path / "data.jsonl", documents(100, 0)), tmp_path / "model"
    arguments = ["train", "segmenter", data, "--out", out, "--model", model, "--epochs", epochs]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    test = list(documents(10, 1))
    assert Segmenter.load(out).evaluate(test).model.f1 > 90
    assert Segmenter.load().evaluate(test).model.f1 < 50


def test_accurate_is_rebuilt_then_tuned_then_loaded(tiny_bert, tmp_path, monkeypatch):
    splits = [("train", each) for each in documents(30, 0)]
    write_corpus(tmp_path / "corpus", splits + [("dev", each) for each in documents(5, 1)])
    (tmp_path / "overlap.json").write_text('{"train": [0, 1]}')
    settings = dict(encoder=str(tiny_bert), readers=2)
    settings |= dict(width=8, dilations=[1], training=dict(max_steps=2, batch_tokens=60))
    run = dict(settings=settings, device="cpu", seed=0)
    monkeypatch.setitem(SHIPPED, "accurate", tmp_path / "accurate")
    train_shipped(
        run,
        {"enwiki": (tmp_path / "corpus", tmp_path / "overlap.json")},
        SHIPPED["fast"],
        SHIPPED["accurate"],
    )
    assert Segmenter.load("accurate").predictor.card["training"]["documents"] == 28

    tuned = Segmenter.train(documents(20, 2), model="accurate", device="cpu", epochs=2)
    tuned.save(tmp_path / "tuned")
    test = [*documents(2, 3), Segmented("odd", ["", "\ud800", "w1 " * 900])]
    before, trained, loaded = (
        np.concatenate([found.scores for found in segmenter.predictor.predict(test)])
        for segmenter in (Segmenter.load("accurate"), tuned, Segmenter.load(tmp_path / "tuned"))
    )
    assert np.abs(loaded - trained).max() < np.abs(before - trained).max() / 3

    monkeypatch.delitem(SHIPPED, "fast")  # the tuned copy has its own word table
    alone = Segmenter.load(tmp_path / "tuned").predictor
    apart = np.concatenate([alone.predict([each])[0].scores for each in test])
    np.testing.assert_allclose(apart, loaded, atol=0.01)


@pytest.mark.parametrize(
    "options, message",
    [
        (dict(model="c99"), "c99 learns nothing"),
        (dict(model="textsge"), "Did you mean 'textseg'"),
        (dict(model="sector"), "topic labels"),
        (dict(epochs=0), "above 0"),
    ],
)
def test_what_cannot_be_trained_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        Segmenter.train(documents(3, 0), **options)


def test_documents_without_a_boundary_are_refused():
    with pytest.raises(UserError, match="nothing to learn"):
        Segmenter.train([Segmented("a", ["One.", "Two."], [Section(0)])])
