"""Corpora and knowledge bases that stay on the disk, against the same things in memory."""

import multiprocessing
import resource
import tracemalloc
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import entities_in

from topicloom.corpora.lines import Lines, write_lines
from topicloom.corpora.shards import WHOLE, Shard
from topicloom.errors import UserError
from topicloom.integrity import DamagedError
from topicloom.linking.benchmark.data import ENTITIES, Data
from topicloom.linking.benchmark.encoding import extract_keywords
from topicloom.linking.benchmark.preparing import prepare, read_shard
from topicloom.linking.keywords import Gist
from topicloom.linking.names import Names, shuffled
from topicloom.linking.questions import ask, batches
from topicloom.readers.jsons import is_json_lines, json_records, line_records
from topicloom.readers.mentions import passages_in


def prepared(root, folder, total):
    shards = [folder / f"read.{number}" for number in range(total)] if total > 1 else []
    for number, target in enumerate(shards):
        read_shard(root, 0, Shard(number, total), target)
    prepare("folder", root, 0, folder / "corpus", shards)
    return Data(folder / "corpus")


def corpus(root, entities, description="a word"):
    root.mkdir()
    write_lines(
        root / "kb.json", (dict(id=e, name=f"N{e}", description=description) for e in entities)
    )
    write_lines(root / "dev.json", [dict(text="N1", mentions=[dict(start=0, end=2, id="1")])])
    return root


@given(st.lists(st.lists(st.text("a\n\r\u2028青", max_size=3), max_size=3), max_size=4))
def test_lines_of_several_files_are_one_list(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("lines")
    for number, values in enumerate(files):
        write_lines(folder / str(number), values)
    lines = Lines([folder / str(number) for number in range(len(files))], str)
    expected = [value for values in files for value in values]
    assert list(lines) == expected == [*reversed(lines)][::-1]
    with pytest.raises(IndexError):
        lines[len(expected)]


pieces = [
    b'{"a": "\xe9\x9d\x92"}',
    b'{"a": ',
    b'{"b": 1}',
    b"}",
    b"\xef\xbb\xbf",
    b"\xc7\xe0",
    b",",
]


@given(st.lists(st.sampled_from([*pieces, b"\n", b"\n", b"\r\n", b" "]), max_size=8).map(b"".join))
def test_a_line_at_a_time_gives_the_same_records_and_errors(content):
    def outcome(records):
        try:
            return list(records)
        except UserError as error:
            return str(error).partition("(")[0]

    if is_json_lines(file := BytesIO(content)):
        whole = json_records(content.decode("utf-8-sig"), "kb")
        assert outcome(line_records(file, "kb")) == outcome(whole)


@pytest.mark.parametrize("total", [1, 3, 20])
@pytest.mark.parametrize("name", ["kb_clean.jsonl", "kb_gbk.csv", "kb.xlsx"])
def test_every_form_of_knowledge_base_is_the_same_in_any_shards(forms, tmp_path, name, total):
    root = corpus(tmp_path / "raw", [])
    (root / "kb.json").unlink()
    (root / f"kb.{name.partition('.')[2]}").write_bytes((forms / name).read_bytes())
    expected = {entity.id: entity for entity in entities_in(forms / "kb_clean.jsonl")}
    stored = prepared(root, tmp_path, total).entities
    assert dict(stored) == expected and len(stored) == len(expected) and "none" not in stored
    assert dict(stored.names.table) == Names.of(expected.values()).table
    order = [entity.id for entity in stored.stretch(range(100))]
    assert order == shuffled(expected) and [*map(stored.number, order)] == [*range(len(order))]


@pytest.mark.parametrize("total", [1, 2])
def test_mistakes_in_a_large_file_are_named_with_their_line(tmp_path, total):
    root = corpus(tmp_path / "raw", "1231")
    with pytest.raises(UserError, match=r"kb.json:4: duplicate id '1', first used on line 1"):
        prepared(root, tmp_path, total)
    with (root / "kb.json").open("a") as file:
        file.write('{"id": "5" "name": "x"}\n')
    with pytest.raises(UserError, match=r"kb.json:5: not valid JSON .*line 5, column 12"):
        prepared(root, tmp_path, total)
    (root / "kb.json").write_text("\n")
    with pytest.raises(UserError, match="holds no entities"):
        prepared(root, tmp_path, total)
    assert not (tmp_path / "corpus").exists()


def test_stored_questions_and_gists_are_those_made_in_memory(sample, tmp_path):
    data, entities = prepared(sample, tmp_path, 1), entities_in(sample / "kb.json")
    names = Names.of(entities)
    expected = list(ask(passages_in(sample / "train.json"), names, data.entities))
    questions = data.questions("train")
    assert list(questions) == expected == [questions[at] for at in range(len(questions))]
    for number in range(3):
        extract_keywords(data.folder, Shard(number, 3), tmp_path / str(number))
    gists = data.gists([tmp_path / str(number) for number in range(3)])
    assert dict(gists) == {entity.id: Gist.of(entity, names) for entity in entities}

    parts = list(batches(expected, 12))
    assert [question for part in parts for question in part] == expected
    assert sum(len({question.number for question in part}) for part in parts) == len(
        {question.number for question in expected}
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_worker_that_feeds_a_gpu_can_read_beside_its_parent(sample, tmp_path):
    data, entities = prepared(sample, tmp_path, 1), entities_in(sample / "kb.json")
    questions = data.questions("train")
    expected, inherited = list(questions), data.database.connection
    assert questions[0] == expected[0]

    def read():
        assert [questions[at] for at in range(len(questions))] == expected
        assert [data.entities[entity.id] for entity in entities] == entities

    def child():
        read()
        assert data.database.connection is not inherited

    (worker := multiprocessing.get_context("fork").Process(target=child)).start()
    read()
    worker.join()
    assert worker.exitcode == 0


def test_preparing_and_encoding_keep_no_entity_in_memory(tmp_path):
    def peak(count):
        root = corpus(tmp_path / f"raw{count}", range(count), "x" * 5000)
        tracemalloc.start()
        try:
            data = prepared(root, tmp_path / str(count), 1)
            extract_keywords(data.folder, WHOLE, tmp_path / "keywords")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)  # imports
    assert peak(600) - peak(60) < 540 * 5000 / 10


def test_a_damaged_corpus_and_a_full_disk_are_named(sample, tmp_path):
    file = prepared(sample, tmp_path, 1).folder / ENTITIES
    file.write_bytes(file.read_bytes().replace("苹".encode(), "平".encode(), 1))
    with pytest.raises(DamagedError, match=f"{ENTITIES} has changed"):
        Data(file.parent)

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(OSError, match=f"cannot write .*{ENTITIES}"):
            read_shard(sample, 0, WHOLE, tmp_path / "full" / "shard")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not [*(tmp_path / "full").iterdir()]
