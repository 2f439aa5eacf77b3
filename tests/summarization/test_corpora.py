import json
from collections import Counter

import pytest

from topicloom.corpora.dialogues import releases
from topicloom.corpora.dialogues.outputs import published_outputs
from topicloom.corpora.dialogues.prepare import prepare
from topicloom.corpora.dialogues.repeats import without_repeats
from topicloom.corpora.dialogues.samples import sample_chats
from topicloom.corpora.dialogues.store import load_split
from topicloom.documents import SPLITS, Dialogue, Link, Turn
from topicloom.errors import UserError
from topicloom.summarization.discourse.settings import RELATIONS
from topicloom.summarization.experiments.selection import sample


@pytest.fixture(scope="module")
def counts(mirror):
    manifest = json.loads((mirror / "manifest.json").read_bytes())
    return lambda name: manifest[name]["counts"]


def prepared(format, root, folder):
    prepare(format, root, folder / "prepared")
    return [load_split(folder / "prepared", split) for split in SPLITS]


def test_samsum_has_its_published_size(raw_corpus, counts):
    splits = releases.read_samsum(raw_corpus("samsum"))
    # The counts include lines without text. One is a bare colon, counted as a third participant.
    for split, name, blank in [("train", "train", 2), ("dev", "val", 0), ("test", "test", 1)]:
        expected = counts("samsum")[name]
        assert len(splits[split]) == expected["dialogues"]
        assert sum(len(each.turns) for each in splits[split]) == expected["utterances"] - blank
        participants = Counter(str(len(each.speakers)) for each in splits[split])
        if split == "test":
            participants.update({"2": -1, "3": 1})
        assert participants == expected["participants"]


def test_samsum_loses_its_empty_dialogue_and_the_copies_of_test_dialogues(raw_corpus, tmp_path):
    train, dev, test = prepared("samsum", raw_corpus("samsum"), tmp_path)
    assert (len(train), len(dev), len(test)) == (14_680, 811, 819)
    assert all(each.turns for each in train)
    assert not {tuple(each.turns) for each in train + dev} & {tuple(each.turns) for each in test}
    for summaries in published_outputs(raw_corpus("samsum_outputs")).values():
        named = [
            any(speaker in summary for speaker in dialogue.speakers)
            for summary, dialogue in zip(summaries, test, strict=True)
        ]
        assert sum(named) > 0.9 * len(test)  # so they are in the same order


def test_dialogsum(raw_corpus, counts):
    train, dev, test = releases.read_dialogsum(raw_corpus("dialogsum")).values()
    expected = counts("dialogsum")
    assert [len(train), len(dev), len(test)] == [
        expected[key] for key in ("train_in_zip", "dev", "test")
    ]
    assert {len(each.summaries) for each in train + dev} == {1}
    assert {len(each.summaries) for each in test} == {expected["references_per_test_dialogue"]}
    assert all(len(each.speakers) > 1 for each in train + dev + test)
    assert not any("#:" in turn.text for each in train + dev + test for turn in each.turns)


def test_adsc(raw_corpus, counts, tmp_path):
    train, dev, test = prepared("adsc", raw_corpus("adsc"), tmp_path)
    assert train == dev == []
    assert len(test) == counts("adsc")["dialogues"]
    assert (
        sum(bool(text) for each in test for text in each.summaries) == counts("adsc")["summaries"]
    )
    turns = sum(len(each.turns) for each in test)
    assert round(turns / len(test), 1) == counts("adsc")["mean_turn_markers"]
    assert all(each.speakers == ["S1", "S2"] for each in test)


def test_stac(raw_corpus, counts, tmp_path):
    for split, dialogues in zip(
        SPLITS, prepared("stac", raw_corpus("stac"), tmp_path), strict=True
    ):
        expected = counts("stac")[split]
        links = [link for each in dialogues for link in each.links]
        assert len(dialogues) == expected["dialogues"]
        assert sum(len(each.turns) for each in dialogues) == expected["edus"]
        assert len(links) == expected["relations"]
        assert sum(link.head > link.dependent for link in links) == expected["backward_links"]
        assert {link.relation for link in links} == set(RELATIONS)


def test_the_samples_are_whole_and_use_every_relation(tmp_path):
    train, dev, test = prepared("sample", None, tmp_path)
    *unused, debates = prepared("sample_debates", None, tmp_path)
    assert [len(train), len(dev), len(test), len(debates)] == [24, 6, 10, 3]
    assert unused == [[], []]
    assert train == sample_chats()["train"]
    assert test[0].links[1] == Link(1, 2, "Clarification_question")
    assert {link.relation for each in train for link in each.links} == set(RELATIONS)
    assert {len(each.speakers) for each in train} == {2, 3, 4, 5, 6}
    for each in train + dev + test + debates:
        assert {link.dependent for link in each.links} == set(range(1, len(each.turns)))
        assert all(link.head < link.dependent and link.relation in RELATIONS for link in each.links)


def test_a_copy_is_found_under_other_names_and_with_edits():
    [test, other, *_] = sample_chats()["test"]
    renamed = Dialogue("a", [Turn("X", turn.text.upper()) for turn in test.turns])
    edited = Dialogue("b", [*test.turns[:2], Turn("Tom", "Why?"), *test.turns[3:]])
    quoting = Dialogue("c", [test.turns[0], *other.turns])
    greeting = Dialogue("d", [Turn("A", "Hi"), Turn("B", "Hello")])
    kept = without_repeats([renamed, edited, quoting, other, greeting], [test, greeting])
    assert kept == [quoting, other]


def write(file, *texts):
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = [{"id": text, "dialogue": f"Ann: {text}\nBo: ok", "summary": "S."} for text in texts]
    file.write_text("\n".join(map(json.dumps, rows)))


def test_own_files_give_their_split_by_name(tmp_path):
    write(tmp_path / "own" / "train" / "march.jsonl", "one", "four")
    write(tmp_path / "own" / "chats.val.jsonl", "two")
    write(tmp_path / "own" / "other.jsonl", "three", "four")
    splits = prepared("jsonl", tmp_path / "own", tmp_path)
    assert [[each.id for each in split] for split in splits] == [
        ["one"],
        ["two"],
        ["three", "four"],
    ]
    assert len(prepared("jsonl", tmp_path / "own" / "other.jsonl", tmp_path)[2]) == 2


def test_own_files_without_dev_give_the_end_of_train(tmp_path):
    write(tmp_path / "own" / "train-00001.jsonl", "one", "two")
    write(tmp_path / "own" / "test_v2.jsonl", "three")
    splits = prepared("jsonl", tmp_path / "own", tmp_path)
    assert [[each.id for each in split] for split in splits] == [["one"], ["two"], ["three"]]


def test_a_corpus_that_cannot_be_prepared_says_why(tmp_path):
    write(tmp_path / "train.jsonl", "one")
    for format, root, message in [
        ("jsonl", tmp_path, "no test file"),
        ("samsun", tmp_path, "Did you mean 'samsum'"),
        ("samsum", None, "needs a `source` or a `path`"),
    ]:
        with pytest.raises(UserError, match=message):
            prepare(format, root, tmp_path / "out")


def test_a_corpus_smaller_than_the_skipped_part_still_gives_a_sample():
    assert sample(5, 1200, skip=4000) == [0, 1, 2, 3, 4]
    assert not {*sample(6000, 1200, skip=4000)} & {*sample(6000, 4000)}
