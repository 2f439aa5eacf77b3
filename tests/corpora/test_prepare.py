import json

import pytest
import segeval

from topicloom.corpora.formats import wiki727k
from topicloom.corpora.prepare import normalise_heading, prepare
from topicloom.corpora.settings import CorpusSettings
from topicloom.corpora.store import Corpus
from topicloom.documents import SPLITS
from topicloom.errors import UserError


@pytest.fixture
def prepared(tmp_path_factory):
    def run(root, threads=1, **settings):
        target = tmp_path_factory.mktemp("prepared") / "corpus"
        prepare(CorpusSettings(**settings), root, target, threads)
        return Corpus(target)

    return run


def write_articles(folder, count, last_heading="Career"):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        lines = ["========,1,preface.", f"Lead {number}.", "========,2,Early Life.", "Born."]
        lines += ["========,3,School.", "Taught.", f"========,2,{last_heading}.", "Worked."]
        (folder / str(number)).write_text("\n".join(lines))
    return folder


def ids(corpus):
    return {split: [each.id for each in corpus.split(split)] for split in SPLITS}


@pytest.mark.parametrize(
    ("depth", "lead", "first", "starts"),
    [(1, False, "Born.", [0, 2]), (2, False, "Born.", [0, 1, 2]), (1, True, "Lead 0.", [0, 1, 3])],
)
def test_depth_and_lead(prepared, tmp_path, depth, lead, first, starts):
    corpus = prepared(write_articles(tmp_path, 1), format="wiki727k", depth=depth, lead=lead)
    (document,) = corpus.split("test")
    assert (document.units[0], document.starts) == (first, starts)


def test_splits_are_exact_seeded_and_shuffled(prepared, tmp_path):
    file = tmp_path / "all.jsonl"
    file.write_text("\n".join(json.dumps({"id": n, "segments": [["A."]]}) for n in range(100)))
    splits = ids(prepared(file, format="jsonl", split=(8, 1, 1)))
    assert [len(splits[name]) for name in SPLITS] == [80, 10, 10]
    assert len({id for each in splits.values() for id in each}) == 100
    assert max(map(int, splits["train"][:10])) > 50
    assert splits == ids(prepared(file, format="jsonl", split=(8, 1, 1)))
    assert splits != ids(prepared(file, format="jsonl", split=(8, 1, 1), split_seed=1))


def test_limits_take_a_prefix_and_stop_the_reading(prepared, tmp_path, monkeypatch):
    settings = dict(root=write_articles(tmp_path, 100), format="wiki727k", split=(8, 1, 1))
    whole = ids(prepared(**settings))
    read, parse = [], wiki727k._parse
    monkeypatch.setattr(wiki727k, "_parse", lambda *args: read.append(args) or parse(*args))
    limits = {"train": 10, "dev": 2, "test": 2}
    limited = ids(prepared(**settings, max_documents=limits))
    assert limited == {split: whole[split][:limit] for split, limit in limits.items()}
    assert len(read) < 20


def test_topics_are_counted_on_train_only(prepared, tmp_path):
    write_articles(tmp_path / "train", 2)
    write_articles(tmp_path / "test", 5, last_heading="Awards")
    corpus = prepared(tmp_path, format="wiki727k", topics=2)
    assert corpus.topics == ["career", "early life", "other"]
    assert [each.label for each in corpus.split("test")[0].sections] == ["early life", "other"]
    assert normalise_heading("2. Life & Work (1900–1910)") == "life and work"


def test_own_labels_are_kept(prepared, tmp_path):
    (tmp_path / "train.jsonl").write_text('{"segments": [["A."], ["B."]], "labels": ["x", "y"]}')
    assert prepared(tmp_path, format="jsonl", topics=1).topics == ["x", "y"]


def test_paragraphs_as_units(prepared, tmp_path):
    (tmp_path / "a.md").write_text("## A\n\nOne. [Two](x).\n\nThree.\n\n## B\n\nFour. **Five**.\n")
    (document,) = prepared(tmp_path, format="markdown", units="paragraphs").split("test")
    assert document.units == ["One. Two.", "Three.", "Four. Five."]
    assert (document.starts, document.linked, document.bold) == ([0, 2], [0], [2])


def test_bytes_do_not_depend_on_threads(prepared, tmp_path):
    for number in range(30):
        (tmp_path / str(number)).write_text(f"==A==\nText {number % 25}.\n==B==\nMore text.")
    one, two = (prepared(tmp_path, n, format="wikitext", split=(3, 1, 1)) for n in (1, 2))
    assert sum(map(len, ids(one).values())) == 25
    for file in one.folder.iterdir():
        assert file.read_bytes() == (two.folder / file.name).read_bytes()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(format="wiki727"), "Did you mean 'wiki727k'"),
        (dict(format="wiki727k", files="*.txt"), "no file matches"),
        (dict(format="wiki727k", split=(8, 1, 1)), "too few documents"),
        (dict(format="wiki727k", units="paragraphs"), "marks paragraphs"),
        (dict(format="markdown"), "0 usable"),
    ],
)
def test_mistakes_are_named(prepared, tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        prepared(write_articles(tmp_path, 2), **settings)


@pytest.mark.parametrize(
    "settings",
    [
        dict(format="gensim_wikipedia", split=(7, 1, 2)),
        dict(format="sample_edus", split=(7, 1, 2)),
        dict(format="sample_pages", files="de.md", language="de"),
        dict(format="sample_pages", files="zh.md", language="zh"),
        dict(format="sample_pages", files="web_zh.md", language="zh", units="paragraphs"),
        dict(format="sample_pages", files="web_en.md", units="paragraphs"),
    ],
)
def test_embedded_corpora_fill_every_split(prepared, settings):
    corpus = prepared(None, **settings)
    for split in map(corpus.split, SPLITS):
        assert sum(len(each.sections) > 1 for each in split) >= 5
        assert all(start < end for each in split for start, end in each.spans)
        if "web" in settings.get("files", ""):
            assert any(each.linked and each.bold for each in split)


@pytest.mark.parametrize(
    ("name", "format", "documents", "pk"),
    [("wiki50", "wiki727k", 49, 30.6), ("clinical", "ref", 227, 32.4)],
)
def test_pooled_pk_of_predicting_nothing(prepared, raw_corpus, name, format, documents, pk):
    test = prepared(raw_corpus(name), format=format).split("test")
    parts = [
        segeval.pk([len(each.units)], [end - start for start, end in each.spans], return_parts=True)
        for each in test
    ]
    errors, probes = map(sum, zip(*parts, strict=True))
    assert (len(test), round(100 * errors / probes, 1)) == (documents, pk)
