"""CoNLL-U treebanks: GUM with OntoGUM's coreference, and the English Web Treebank."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from topicloom.corpora.formats.base import Inputs, utf8
from topicloom.corpora.formats.discourse import gum_splits
from topicloom.documents import Split, Turn
from topicloom.errors import UserError
from topicloom.summarization.structures import Mention, Sentence, Word

_BRACKET = re.compile(r"(\()?([^()]+)(\))?")


@dataclass
class Annotated:
    """A document in which each sentence is a turn of its own."""

    id: str
    turns: list[Turn] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)  # the sentences that open one
    entities: dict[str, list[Mention]] = field(default_factory=dict)


def laid_out(spaced: Iterable[tuple[Word, bool]]) -> list[Word]:
    """Give offsets to words, each of which comes with whether a space follows it."""
    words, position = [], 0
    for word, space in spaced:
        words.append(replace(word, start=position, end=position + len(word.text)))
        position += len(word.text) + space
    return words


def text_of(words: Iterable[Word]) -> str:
    text = ""
    for word in words:
        text = text.ljust(word.start) + word.text
    return text


def _add_sentence(document: Annotated, speaker: str, rows: list[list[str]]) -> None:
    spaced, marks = [], []
    joined_until, space_after_joined = 0, True
    for id, form, _, upos, xpos, feats, head, deprel, _, misc in rows:
        notes = dict(note.partition("=")[::2] for note in misc.split("|"))
        space = notes.get("SpaceAfter") != "No"
        if "-" in id:
            joined_until, space_after_joined = int(id.partition("-")[2]), space
        elif "." not in id:
            if int(id) <= joined_until:
                space = int(id) == joined_until and space_after_joined
            word = Word(form, 0, 0, upos, xpos, feats.strip("_"), int(head) - 1, deprel)
            spaced.append((word, space))
            marks.append(notes.get("Entity", ""))
    words, turn = laid_out(spaced), len(document.turns)
    text = text_of(words)
    document.turns.append(Turn(speaker, text))
    document.sentences.append(Sentence(turn, words))
    starts = defaultdict(list)
    for word, mark in zip(words, marks, strict=True):
        for opens, label, closes in _BRACKET.findall(mark):
            entity = label.partition("-")[0]
            if opens:
                starts[entity].append(word.start)
            if closes and starts[entity]:  # a few mentions cross sentences, and are left out
                start = starts[entity].pop()
                mention = Mention(turn, start, word.end, text[start : word.end])
                document.entities.setdefault(entity, []).append(mention)


def read_conllu(file: Path) -> Iterator[Annotated]:
    document, speaker = Annotated(file.stem), ""
    rows: list[list[str]] = []
    for number, line in enumerate([*utf8(file.read_bytes(), file).split("\n"), ""], 1):
        if line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if key == "newdoc id":
                if document.sentences:
                    yield document
                document = Annotated(value)
            elif key in ("newpar", "newpar id"):
                document.paragraphs.append(len(document.sentences))
            elif key == "speaker":
                speaker = value
        elif line.strip():
            if not re.fullmatch(
                r"(\d+(\t[^\t]+){5}\t\d+|\d+[-.]\d+(\t[^\t]+){6})(\t[^\t]+){3}", line
            ):
                raise UserError(
                    f"{file}:{number}: expected the ten columns of CoNLL-U, with a head"
                )
            rows.append(line.split("\t"))
        elif rows:
            _add_sentence(document, speaker, rows)
            rows, speaker = [], ""
    if document.sentences:
        yield document


def read_treebank(root: Path) -> list[Annotated]:
    return [document for file in Inputs(root, "*.conllu").files() for document in read_conllu(file)]


def read_gum(
    root: Path, split: Split, genres: Collection[str] | None = None, *, ontogum: bool = False
) -> list[Annotated]:
    """Reddit's documents are left out: GUM gives their words as underscores."""
    splits = gum_splits(root / "splits.md")
    documents: list[Annotated] = []
    for file in Inputs(root / ("coref/ontogum/conllu" if ontogum else "dep"), "GUM_*").files():
        genre = file.stem.split("_")[1]
        if splits.get(file.stem) == split and genre != "reddit" and genre in (genres or [genre]):
            documents.extend(read_conllu(file))
    return documents


def described(documents: Collection[Annotated]) -> str:
    words = sum(len(sentence.words) for document in documents for sentence in document.sentences)
    return f"{len(documents)} documents, {words:,} words, of every genre but Reddit"
