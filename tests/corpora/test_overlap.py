import random
import string

import pytest

from topicloom.corpora import overlap
from topicloom.corpora.store import Corpus, write_corpus
from topicloom.documents import Segmented


def sentences(seed, count=30):
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8)))

    return [" ".join(word() for _ in range(20)) + "." for _ in range(count)]


@pytest.fixture
def found(tmp_path):
    def run(train, test):
        rows = [("train", Segmented("", units)) for units in train]
        rows += [("test", Segmented("", units)) for units in test]
        write_corpus(tmp_path / "c", rows)
        return overlap.overlapping(Corpus(tmp_path / "c"), [Corpus(tmp_path / "c")])["train"]

    return run


@pytest.mark.parametrize("seed", range(5))
def test_a_copy_is_found_however_it_is_cut_and_spelt(found, seed):
    original = sentences(seed)
    text = " ".join(original)
    recut = [text[start : start + 77] for start in range(0, len(text), 77)]
    respelt = [each.upper().replace("E", "É").replace(" ", " — ") for each in original]
    excerpt = sentences("before") + original[10:22] + sentences("after")
    assert found([sentences("other"), recut, respelt, excerpt], [original]) == [1, 2, 3]


def test_chinese_is_compared_without_punctuation(found):
    rng = random.Random(0)
    clauses = ["".join(chr(rng.randint(0x4E00, 0x9FA5)) for _ in range(12)) for _ in range(80)]
    train = [["，".join(clauses[:30])], ["，".join(clauses[40:])]]
    assert found(train, [[clause + "。" for clause in clauses[:40]]]) == [0]


@pytest.mark.parametrize("length", [2, 30])
def test_a_line_of_boilerplate_is_no_overlap(found, length):
    notice = sentences("notice", 1)
    train = [sentences(seed, length) + notice for seed in range(20)]
    assert found(train, [sentences("test", length) + notice]) == []


def test_of_single_sentences_only_long_repeats_count(found):
    short, long = ["Thank", "you", "."], sentences(0, 1)[0].split()
    assert found([short, long], [short, long]) == [1]


def test_several_passes_find_what_one_does(found, monkeypatch):
    train, test = [sentences(n) for n in range(10)], [sentences(n) for n in range(0, 20, 3)]
    monkeypatch.setattr(overlap, "INDEX_SIZE", 200)
    assert found(train, test) == [0, 3, 6, 9]


def test_dev_is_checked_against_other_corpora_tests_only(tmp_path):
    first, second = Segmented("", sentences(1)), Segmented("", sentences(2))
    write_corpus(tmp_path / "ours", [("dev", first), ("dev", second)])
    write_corpus(tmp_path / "theirs", [("train", first), ("test", second)])
    result = overlap.overlapping(Corpus(tmp_path / "ours"), [Corpus(tmp_path / "theirs")])
    assert result == {"train": [], "dev": [1]}
