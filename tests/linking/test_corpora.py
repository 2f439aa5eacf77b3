import json
import shutil
from dataclasses import replace

import pytest
from samples import entities_in

from topicloom.corpora.linking import bible_names, english
from topicloom.corpora.linking.reading import read_folder
from topicloom.encoders.pretrained import load_tokenizer
from topicloom.linking import baselines
from topicloom.linking.benchmark.data import Data
from topicloom.linking.benchmark.preparing import prepare
from topicloom.linking.matchers.pairs import PairMaker
from topicloom.linking.metrics import evaluate
from topicloom.linking.names import Names
from topicloom.linking.questions import Answer, ask
from topicloom.readers.mentions import passages_in


def test_ccks2020s_dev_set_becomes_the_test_set(sample, tmp_path):
    shutil.copytree(sample, folder := tmp_path / "ccks2020_el_data_v1")
    unlabelled = {
        "text_id": "1",
        "text": "苹果",
        "mention_data": [{"mention": "苹果", "offset": "0"}],
    }
    (folder / "test.json").write_text(json.dumps(unlabelled))
    splits = {split: list(own) for split, own in read_folder(tmp_path).splits.items()}
    assert splits["test"] == passages_in(sample / "dev.json")
    assert splits["train"] + splits["dev"] == passages_in(sample / "train.json")
    assert len(splits["dev"]) == 6


def test_test_texts_leave_training_and_hidden_entities_become_nil(sample, tmp_path):
    shutil.copytree(sample, folder := tmp_path / "raw")
    with (folder / "train.json").open("ab") as file:
        file.write((sample / "test.json").read_bytes())
    prepare("folder", folder, 0.3, target := tmp_path / "prepared")
    kept = set(Data(target).entities)
    assert 25 < len(kept) < 50
    spans = [span for passage in passages_in(sample / "train.json") for span in passage.spans]
    assert [span for passage in Data(target).passages("train") for span in passage.spans] == [
        span if span.gold in kept else replace(span, gold=None) for span in spans
    ]


def test_the_bible_join_agrees_with_an_independent_one(raw_corpus):
    ours, theirs = (
        bible_names.read(raw_corpus("bible_names")),
        read_folder(raw_corpus("bible_names_joined")),
    )
    theirs = replace(theirs, entities=list(theirs.entities))
    assert len(ours.entities) == len(theirs.entities) == 4099

    def links(corpus, split):
        meaning = {entity.id: entity.description for _, entity in corpus.entities}
        return {
            (p.text, s.start, s.end, meaning[s.gold]) for p in corpus.splits[split] for s in p.spans
        }

    for split in ours.splits:
        one, other = links(ours, split), links(theirs, split)
        assert len(one & other) > 0.99 * len(other) and len(one) < 1.05 * len(other)


def test_the_english_corpora_have_their_published_counts(raw_corpus):
    nil_el = english.read_nil_el(raw_corpus("nil_el"))
    assert [len(own) for own in nil_el.splits.values()] == [7939, 992, 993]
    assert sum(passage.spans[0].gold is None for passage in nil_el.splits["test"]) == 333
    corpus = english.read_english_el(raw_corpus("english_el"))
    entities = {entity.id: entity for _, entity in corpus.entities}
    kore = [passage for passage in corpus.splits["test"] if passage.id.startswith("KORE50/")]
    asked = list(ask(kore, Names({}), entities))
    scores = evaluate(asked, baselines.first_candidate(asked), entities)
    assert (scores.without_nil.recall, scores.candidate_recall) == pytest.approx(
        (0.4722, 0.7847), abs=1e-4
    )


def test_real_ccks_files_read_align_and_score(raw_corpus, tiny_bert):
    root = raw_corpus("ccks2019_examples")
    entities = {entity.id: entity for entity in entities_in(root / "ccks2019_el" / "kb_data")}
    asked = list(ask(passages_in(root / "result.json"), Names.of(entities.values()), entities))
    assert (len(entities), len(asked)) == (801, 27879)
    # The links are one model's output, so the scorer is only checked against that output itself.
    assert evaluate(asked, [Answer(q.span.gold) for q in asked], entities).with_nil.f1 == 1
    tokenizer = load_tokenizer(str(tiny_bert))
    maker = PairMaker(tokenizer, 64, entities)
    for question in asked[:3000]:
        if all("\u4e00" <= character <= "\u9fa5" for character in question.mention):
            (pair,) = maker.pairs(question, ["10001"])
            tokens = tokenizer.convert_ids_to_tokens(pair.text[pair.first : pair.last + 1])
            assert "".join(tokens) == question.mention
