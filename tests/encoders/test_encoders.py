import gzip
import zipfile

import numpy as np
import planted
import pytest
import torch
from gensim.models import KeyedVectors
from transformers import AutoModel, AutoTokenizer

from topicloom.encoders import cache
from topicloom.encoders.base import open_encoder
from topicloom.encoders.settings import TransformerSettings, WordSettings
from topicloom.encoders.word_vectors import read_vectors, train_vectors
from topicloom.errors import UserError

DOCUMENTS = planted.documents(30, 0)
UNITS = [document.units for document in DOCUMENTS]


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, tiny_bert):
    return planted.encoders(tmp_path_factory.mktemp("words"), tiny_bert)


@pytest.mark.parametrize("kind", ["words", "bloom", "pieces", "sentences"])
def test_the_cache_gives_back_what_was_encoded(encoders, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_BLOCK_BYTES", 1500)
    cache.write_features(tmp_path / "cache", encoders[kind], {"train": DOCUMENTS, "dev": []})
    assert len(list((tmp_path / "cache").glob("train-*.rows.npy"))) > 2
    stored = cache.Features([tmp_path / "cache"], "train")
    for read, encoded in zip(stored, encoders[kind].encode(UNITS), strict=True):
        np.testing.assert_array_equal(read.rows, encoded.rows)
        np.testing.assert_array_equal(read.offsets, encoded.offsets)
        assert not read.rows.flags.owndata and not read.rows.flags.writeable
    assert len(cache.Features([tmp_path / "cache"], "dev")) == 0


def test_frozen_vectors_equal_transformers_own(tiny_bert):
    model, tokenizer = (
        AutoModel.from_pretrained(tiny_bert),
        AutoTokenizer.from_pretrained(tiny_bert),
    )

    def states(text):
        with torch.no_grad():
            return model(**tokenizer(text, return_tensors="pt"))[0][0].numpy()

    def encode(kind, documents):
        return open_encoder(TransformerSettings(kind=kind, model=str(tiny_bert))).encode(documents)

    sentences = encode("sentences", UNITS)[3].rows
    np.testing.assert_allclose(sentences, [states(unit).mean(0) for unit in UNITS[3]], atol=0.02)
    words = encode("contextual", [["w1"] * 600, ["w5", "abc", "w7"]])
    assert len(words[0].rows) == 600
    np.testing.assert_allclose(words[1].rows, states("w5 abc w7")[[1, 2, 5]], atol=0.02)


def test_tags_line_up_with_words_and_agree_with_jieba(encoders):
    from jieba import posseg

    text = "我们在北京学习美丽的语言"
    (tags,), (words,) = (encoders[kind].encode([[text]]) for kind in ("tags", "words"))
    expected = [pair.flag for pair in posseg.cut(text, HMM=False)]
    assert len(words.rows) == len(expected)
    assert (
        len(set(zip(tags.rows, expected, strict=True))) == len(set(expected)) == len(set(tags.rows))
    )


def test_word2vec_is_repeatable_and_groups_a_topics_words():
    texts = [[unit] for document in planted.documents(300, 0) for unit in document.units]
    first, second = (train_vectors(texts, WordSettings(dimensions=16)) for _ in range(2))
    np.testing.assert_array_equal(first.vectors, second.vectors)
    own, same, other = first.vectors[first.ids(["w10", "w11", "w20"])].astype(float)
    assert own @ same > own @ other + 4


def test_too_little_text_for_word2vec_is_named():
    with pytest.raises(UserError, match="min_count"):
        train_vectors([["one two"]], WordSettings())


@pytest.mark.parametrize("name", ["news.bin.gz", "glove.zip", "wiki.vec", "wiki.vec.gz"])
def test_published_vectors_are_read_in_each_form(tmp_path, name):
    words, vectors = ["The", "the", "猫", "dog"], np.array([[1, 0], [9, 9], [-1, 0], [0, 0.0]])
    lines = "".join(f"{word} {x} {y} \n" for word, (x, y) in zip(words, vectors, strict=True))
    file = tmp_path / name
    if name.endswith("zip"):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("glove.txt", lines.replace("dog", ". . ."))
    elif ".bin" in name:
        keyed = KeyedVectors(2)
        keyed.add_vectors(words, vectors)
        keyed.save_word2vec_format(str(file), binary=True)
    else:
        with (gzip.open if name.endswith("gz") else open)(file, "wb") as out:
            out.write(f"4 2\n{lines}".encode())
    vocabulary = read_vectors(file, WordSettings(dimensions=2))
    read = vocabulary.vectors[vocabulary.ids(["the", "猫", "unheard"])]
    np.testing.assert_allclose(read, [[2**0.5, 0], [-(2**0.5), 0], [0, 0]], atol=1e-3)
