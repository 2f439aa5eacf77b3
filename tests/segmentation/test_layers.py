from itertools import pairwise, product

import numpy as np
import planted
import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoModel

from topicloom.documents import Section, Segmented
from topicloom.segmentation.batch import elsewhere
from topicloom.segmentation.examples import Labels
from topicloom.segmentation.layers.attention import RestrictedAttention
from topicloom.segmentation.layers.crf import Crf
from topicloom.segmentation.layers.pooling import Convolutions
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.models.lukasik import Bert
from topicloom.segmentation.models.slstm import align
from topicloom.segmentation.neural import NeuralModel
from topicloom.segmentation.settings import CatsSettings, CrossSegmentSettings, SegbotSettings
from topicloom.segmentation.thresholds import starts_above, tune_threshold

LENGTHS = torch.tensor([6, 1, 4])
MASK = torch.arange(6) < LENGTHS[:, None]


@pytest.fixture(autouse=True)
def no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, tiny_bert):
    return planted.encoders(tmp_path_factory.mktemp("words"), tiny_bert)


def test_birnn_equals_torchs_on_packed_sequences():
    ours, theirs = BiRnn(3, 4, 2), nn.LSTM(3, 4, 2, bidirectional=True, batch_first=True)
    for suffix, cells in (("", ours.forwards), ("_reverse", ours.backwards)):
        for layer, cell in enumerate(cells):
            for name, weights in cell.named_parameters():
                getattr(theirs, f"{name[:-1]}{layer}{suffix}").copy_(weights)
    inputs = torch.randn(3, 6, 3)
    packed = pack_padded_sequence(inputs, LENGTHS, batch_first=True, enforce_sorted=False)
    torch.testing.assert_close(ours(inputs, MASK), pad_packed_sequence(theirs(packed)[0], True)[0])


def test_convolutions_equal_torchs():
    ours, inputs = Convolutions(3, [2], 5), torch.randn(3, 6, 3)
    kernel = ours.filters[0].weight.view(5, 2, 3).transpose(1, 2)
    for row, length in enumerate(LENGTHS):
        padded = nn.functional.pad(inputs[row, :length].T, (0, 1))
        expected = nn.functional.conv1d(padded, kernel, ours.filters[0].bias).relu().amax(1)
        torch.testing.assert_close(ours(inputs, MASK)[row], expected)


def test_restricted_attention_equals_the_formula():
    attention, states = RestrictedAttention(4, 2, 0), torch.randn(3, 6, 4)
    for row, length in enumerate(LENGTHS):
        for i in range(length):
            near = states[row, max(i - 2, 0) : min(i + 3, length)]
            own = states[row, i].expand_as(near)
            weights = attention.score(torch.cat([own, near, own * near], 1)).softmax(0)
            torch.testing.assert_close(
                attention.context(states, MASK)[row, i], (weights * near).sum(0)
            )


@pytest.mark.parametrize("seed", range(5))
def test_crf_equals_brute_force(seed):
    torch.manual_seed(seed)
    crf, emissions, tags = Crf(3), torch.randn(3, 6, 3), torch.randint(3, (3, 6))
    crf.transitions.normal_()
    for row, length in enumerate(LENGTHS):
        paths = torch.tensor(list(product(range(3), repeat=length)))
        scores = emissions[row, range(length), paths].sum(1)
        chances = (scores + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)).softmax(0)
        assert torch.equal(crf.viterbi(emissions, MASK)[row, :length], paths[chances.argmax()])
        gold = chances[(paths == tags[row, :length]).all(1)][0]
        torch.testing.assert_close(crf.log_likelihood(emissions, tags, MASK)[row], gold.log())
        marginals = (nn.functional.one_hot(paths, 3) * chances[:, None, None]).sum(0)
        torch.testing.assert_close(crf.marginals(emissions, MASK)[row, :length], marginals)


@pytest.mark.parametrize("seed", range(5))
def test_pointer_decoding_equals_brute_force(encoders, seed):
    """Score all 64 segmentations by the training loss. They must sum to 1, and the decoder must
    follow the likeliest end of each segment, given the segments before it."""
    torch.manual_seed(seed)
    inputs = {"words": encoders["words"]}
    model = NeuralModel.build("segbot", SegbotSettings(hidden=8), inputs, Labels([], []), "cpu")
    model.network.eval().energy.weight.mul_(30)
    units, chances = planted.documents(1, seed)[0].units[:7], {}
    for cuts in product([0, 1], repeat=6):
        starts = (0, *(1 + np.flatnonzero(cuts)).tolist())
        example = model.encode([Segmented("", units, [Section(start) for start in starts])])[0]
        loss = model.network.loss(model.collate([example], np.random.default_rng()), 0)
        chances[(*starts, 7)] = float((-loss * len(starts)).exp())
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
    path = (0,)
    while path[-1] < 7:
        options = [(*path, end) for end in range(path[-1] + 1, 8)]
        path = max(options, key=lambda o: sum(p for c, p in chances.items() if c[: len(o)] == o))
    assert model.predict([Segmented("", units)])[0].starts == list(path[:-1])


@pytest.mark.parametrize("seed", range(10))
def test_alignment_takes_the_most_overlapping_gold_segment(seed):
    gold, predicted = np.random.default_rng(seed).random((2, 30)) < 0.25
    gold[0] = predicted[0] = True
    topics = gold.cumsum()
    aligned = align(*map(torch.from_numpy, (topics, gold, predicted)))
    for start, end in pairwise([*np.flatnonzero(predicted), 30]):
        assert set(aligned[start:end].tolist()) == {np.bincount(topics[start:end]).argmax()}


def test_cross_segment_reads_both_sides_within_the_document(encoders):
    settings, inputs = CrossSegmentSettings(left=3, right=2), {"bert": encoders["pieces"]}
    model = NeuralModel.build("cross_segment", settings, inputs, Labels([], []), "cpu")
    texts = [Segmented("a", ["w1 w2", "w3"]), Segmented("b", ["w4 w5 w6 w7", "w8 w9 w10"])]
    extra = model.collate(list(model.encode(texts))).extra
    decode = encoders["pieces"].tokenizer.decode
    read = [decode(ids[mask]) for ids, mask in zip(extra["ids"], extra["mask"], strict=True)]
    assert read[1::2] == ["[CLS] w1 w2 [SEP] w3", "[CLS] w5 w6 w7 [SEP] w8 w9"]


def test_bert_gives_the_whole_encoders_cls_state(encoders, tiny_bert):
    bert = Bert(encoders["pieces"], CrossSegmentSettings()).eval()
    inputs = encoders["pieces"].tokenizer(["w1 w2 w3", "w4"], padding=True, return_tensors="pt")
    expected = AutoModel.from_pretrained(tiny_bert, num_hidden_layers=1)(**inputs)[0][:, 0]
    mask = torch.tensor([[True] * 3, [True, False, False]])
    ours = bert.encode_sentences(inputs["input_ids"][:, 1:4] * mask, mask)
    torch.testing.assert_close(ours, expected, atol=0.01, rtol=0)


def test_corrupt_snippets_are_shuffled_and_partly_foreign(encoders):
    settings, inputs = CatsSettings(hidden=8, layers=1, snippet=8), {"words": encoders["words"]}
    model = NeuralModel.build("cats", settings, inputs, Labels([], []), "cpu")
    batch = model.collate(list(model.encode(planted.documents(200, 0))), np.random.default_rng(0))
    document = (~batch.is_gap).cumsum(0)
    true, corrupt = batch.extra["snippets"], batch.extra["corrupt"]
    foreign = document[corrupt] != document[true]
    assert foreign.float().mean() == pytest.approx(0.25, abs=0.04)
    kept = ~foreign.any(1)
    assert torch.equal(corrupt[kept].sort().values, true[kept])
    assert (corrupt[kept] != true[kept]).any(1).all()


def test_elsewhere_draws_every_unit_outside_and_none_inside():
    inner = np.full(500, 3), np.full(500, 6)
    drawn, exists = elsewhere(inner, (1, 8), np.random.default_rng(0))
    assert set(drawn) == {1, 2, 6, 7} and exists.all()
    assert not elsewhere(inner, (3, 6), np.random.default_rng(0))[1].any()


@pytest.mark.parametrize("measure", ["pk", "f1"])
def test_the_threshold_separates_scores_on_any_scale(measure):
    gold, rng = planted.documents(10, 0), np.random.default_rng(0)
    scores = [rng.random(len(document.units)) / 1000 for document in gold]
    for document, own in zip(gold, scores, strict=True):
        own[document.starts] += 0.001
    threshold = tune_threshold(gold, scores, measure)
    assert [starts_above(own, threshold) for own in scores] == [d.starts for d in gold]
