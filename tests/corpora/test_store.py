import multiprocessing
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicloom.corpora import store
from topicloom.corpora.store import Corpus, write_corpus
from topicloom.documents import Section, Segmented
from topicloom.errors import UserError


def document(number):
    sections = [Section(0, 0), Section(1, 2, "历史", f"class{number % 2}")]
    return Segmented(str(number), [f"One {number}.", "二。"], sections, [0, 1], [1], [0])


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(store, "BATCH", 3)
    monkeypatch.setattr(store, "SHARD", 6)


@pytest.mark.parametrize("count", [0, 1, 6, 7, 20])
def test_a_split_behaves_like_the_list_that_was_written(tmp_path, small_shards, count):
    documents = [document(number) for number in range(count)]
    write_corpus(tmp_path / "c", [("train", each) for each in documents])
    train = Corpus(tmp_path / "c").split("train")
    assert list(train) == documents
    assert [train[position] for position in range(-count, count)] == documents * 2
    assert train[1:15:2] == documents[1:15:2]
    assert len(list((tmp_path / "c").glob("*.arrow"))) == -(-count // 6)
    assert len(Corpus(tmp_path / "c").split("dev")) == 0
    with pytest.raises(IndexError):
        train[count]


@settings(max_examples=20)
@given(units=st.lists(st.text()))
def test_any_text_comes_back_unchanged(tmp_path_factory, units):
    folder = tmp_path_factory.mktemp("c")
    write_corpus(folder, [("test", Segmented("a", units))])
    assert Corpus(folder).split("test")[0] == Segmented("a", units)


def test_digest_follows_content_and_split(tmp_path):
    def digest(*rows):
        write_corpus(tmp_path / "c", rows)
        return Corpus(tmp_path / "c").digest

    assert digest(("dev", document(1))) == digest(("dev", document(1)))
    assert digest(("dev", document(1))) != digest(("dev", document(2)))
    assert digest(("dev", document(1))) != digest(("test", document(1)))


def test_topics_are_the_labels_in_use(tmp_path):
    write_corpus(tmp_path / "c", [("test", document(1)), ("train", document(2))])
    assert Corpus(tmp_path / "c").topics == ["class0", "class1"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_open_split_survives_pickling_and_forking(tmp_path):
    write_corpus(tmp_path / "c", [("train", document(number)) for number in range(3)])
    train = Corpus(tmp_path / "c").split("train")
    assert train[0] == document(0)
    assert pickle.loads(pickle.dumps(train))[2] == document(2)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(train[1]))
    child.start()
    assert answers.get(timeout=60) == document(1)
    child.join()


def test_a_failed_write_keeps_the_old_corpus(tmp_path, small_shards):
    def failing():
        yield from (("train", document(number)) for number in range(10))
        raise OSError("No space left on device")

    write_corpus(tmp_path / "c", [("train", document(99))])
    with pytest.raises(OSError, match="No space"):
        write_corpus(tmp_path / "c", failing())
    assert list(Corpus(tmp_path / "c").split("train")) == [document(99)]
    assert [path.name for path in tmp_path.iterdir()] == ["c"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("train-00000.arrow", "ARROW1"), ("corpus.json", "{"), ("corpus.json", '{"format": 2}')],
)
def test_a_damaged_or_newer_corpus_is_refused(tmp_path, name, content):
    write_corpus(tmp_path / "c", [("train", document(1))])
    (tmp_path / "c" / name).write_text(content)
    with pytest.raises(UserError, match="Delete it and run again"):
        Corpus(tmp_path / "c")
