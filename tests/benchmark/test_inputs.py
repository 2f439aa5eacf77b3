import pytest

from topicloom import read
from topicloom.benchmark.forms import DOCUMENTS, KNOWLEDGE_BASES
from topicloom.benchmark.groups.segmenting import nearest_units
from topicloom.documents import Segmented
from topicloom.readers.knowledge_base import Entity, read_entities

SENTENCES = [f"Line {number} has R&D {{in}} it." for number in range(30)]


@pytest.mark.parametrize("label", DOCUMENTS)
def test_each_form_reaches_its_own_reader_whole(label, tmp_path):
    name, write = DOCUMENTS[label]
    (tmp_path / name).write_text(write(SENTENCES), "utf-8")
    documents = read(tmp_path / name)
    assert documents[0].kind == ("text" if label == "JSON Lines" else label.lower())
    text = " ".join(document.text for document in documents)
    assert all(sentence in text for sentence in SENTENCES)


@pytest.mark.parametrize("label", KNOWLEDGE_BASES)
def test_each_form_of_knowledge_base_reads_back(label):
    entities = [Entity("1", "青禾", ("a", "b"), "Place", 'A "town",\nsmall'), Entity("2", "Oak")]
    name, write = KNOWLEDGE_BASES[label]
    content = write(entities)
    data = content.encode() if isinstance(content, str) else content
    assert read_entities(data, name) == entities


def test_pieces_whose_spaces_changed_are_placed():
    document = Segmented("", ["One two.", "Three.", "Four five six.", "Seven."])
    assert nearest_units(document, ["One  two.\n\nThree. Four", "five six.", "Seven."]) == [0, 2, 3]
