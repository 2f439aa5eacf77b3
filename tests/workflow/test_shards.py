import tarfile

import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicloom.corpora import store
from topicloom.corpora.formats.base import load_format
from topicloom.corpora.overlap import overlapping
from topicloom.corpora.prepare import prepare, read_shard
from topicloom.corpora.registry import FORMATS
from topicloom.corpora.settings import CorpusSettings
from topicloom.corpora.shards import READ_IN_SHARDS, Shard
from topicloom.encoders.base import open_encoder
from topicloom.encoders.cache import Features, write_features

DOCUMENTS = planted.documents(23, 0)


def shards(total):
    return [Shard(number, total) for number in range(total)]


@given(st.integers(0, 100), st.integers(1, 20))
def test_shards_cover_everything_once_in_order_and_evenly(items, total):
    parts = [shard.of(items) for shard in shards(total)]
    assert [item for part in parts for item in part] == list(range(items))
    assert max(map(len, parts)) - min(map(len, parts)) <= 1


def test_the_rules_know_which_formats_read_shards():
    assert {name for name in FORMATS if load_format(name).rejoin} == READ_IN_SHARDS


@pytest.mark.parametrize("total", [3, 40])
@pytest.mark.parametrize("format", sorted(READ_IN_SHARDS))
def test_a_corpus_read_in_shards_has_the_same_bytes(tmp_path, format, total):
    root = tmp_path / "files"
    root.mkdir()
    heading = "=={}==" if format == "wikitext" else "========,2,{}."
    for number in range(31):  # some are duplicates
        lines = [heading.format("A"), f"Text {number % 25}.", heading.format("B"), "More text."]
        (root / str(number)).write_text("\n".join(lines))
    if format == "wiki727k_archive":
        with tarfile.open(tmp_path / "all.tar.bz2", "w:bz2") as archive:
            archive.add(root, "wiki")
        root = tmp_path / "all.tar.bz2"
    settings = CorpusSettings(format=format, split=(3, 1, 1), topics=1)
    files = [tmp_path / f"{shard.number}.jsonl" for shard in shards(total)]
    for shard, file in zip(shards(total), files, strict=True):
        read_shard(settings, root, shard, file, 1)
    prepare(settings, root, tmp_path / "whole", 1)
    prepare(settings, tmp_path / "unread", tmp_path / "joined", 1, files)
    for file in (tmp_path / "whole").iterdir():
        assert file.read_bytes() == (tmp_path / "joined" / file.name).read_bytes()


@pytest.mark.parametrize("total", [1, 4, 30])
def test_shards_of_a_split_its_overlap_and_its_features_add_up(tmp_path, monkeypatch, total):
    monkeypatch.setattr(store, "BATCH", 2)
    monkeypatch.setattr(store, "SHARD", 6)
    rows = [("train", each) for each in DOCUMENTS] + [("test", DOCUMENTS[n]) for n in (2, 17)]
    store.write_corpus(tmp_path / "corpus", rows)
    corpus = store.Corpus(tmp_path / "corpus")
    parts = [corpus.split("train", shard) for shard in shards(total)]
    assert [document for part in parts for document in part] == DOCUMENTS
    assert [document for part in parts for document in part[:]] == DOCUMENTS
    found = [overlapping(corpus, [corpus], shard)["train"] for shard in shards(total)]
    assert [position for own in found for position in own] == [2, 17]

    encoder = open_encoder({"kind": "bloom", "max_train_documents": 20})
    folders = [tmp_path / str(number) for number in range(total)]
    for shard, folder in zip(shards(total), folders, strict=True):
        write_features(folder, encoder, {"train": corpus.split("train")}, shard)
    expected = encoder.encode([document.units for document in DOCUMENTS[:20]])
    assert [e.rows.tolist() for e in Features(folders, "train")] == [
        e.rows.tolist() for e in expected
    ]
