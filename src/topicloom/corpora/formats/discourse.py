"""Discourse units. A document is one sentence, its units are tokens, its sections are EDUs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in, utf8
from topicloom.documents import Segmented, Split
from topicloom.errors import UserError
from topicloom.readers.sentences import sentence_spans
from topicloom.readers.text import decode

_GUM_ROW = re.compile(r"\d+\t([^\t]+)\t(?:[^\t]*\t){3}(?:[^\t]*\|)?sid=(\d+)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+|--|\S")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentence(id: str, edus: Iterable[list[str]]) -> Segmented:
    builder = Builder(id)
    for edu in edus:
        builder.heading()
        builder.add(edu)
    return builder.document


def gum_splits(file: Path) -> dict[str, Split | None]:
    if not file.is_file():
        raise UserError(f"{file}: GUM's list of splits is missing")
    splits: dict[str, Split | None] = {}
    for part in utf8(file.read_bytes(), file).split("\n## ")[1:]:
        heading, *words = part.split()
        splits.update(dict.fromkeys(words, split_named_in(heading)))
    return splits


def _gum_edus(file: Path) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(utf8(file.read_bytes(), file).split("\n"), 1):
        if row := _GUM_ROW.match(line):
            yield row[2], row[1].split()
        elif line.strip():
            raise UserError(f"{file}:{number}: expected a discourse unit with sid= in column 6")


def _read_gum(inputs: Inputs) -> Iterator[Row]:
    splits = gum_splits(inputs.root / "splits.md")
    for file in inputs.files():
        blanked = file.name.startswith("GUM_reddit")  # its words are all underscores
        if file.suffix == ".rsd" and not blanked and (split := splits.get(file.stem)):
            for number, edus in groupby(_gum_edus(file), key=lambda row: row[0]):
                yield split, sentence(f"{file.stem}:{number}", (edu for _, edu in edus))


def _rst_sentences(text: str) -> Iterator[list[list[str]]]:
    """The release marks no sentences: one ends where the splitter and an EDU both end."""
    lines = (line.replace("<P>", "").strip() for line in text.split("\n"))
    edus = [line for line in lines if line]
    joined = " ".join(edus)
    ends = {len(joined), *(end for _, end in sentence_spans(joined, "en"))}
    position, waiting = -1, []
    for edu in edus:
        position += len(edu) + 1
        waiting.append(tokens(edu))
        if position in ends:
            yield waiting
            waiting = []


def _read_rst_dt(inputs: Inputs) -> Iterator[Row]:
    for count, file in enumerate((f for f in inputs.files() if f.suffix == ".edus"), 1):
        split = split_named_in(file.parent.name)
        if split is None:  # the doubly annotated copies of articles in TRAINING and TEST
            continue
        if split == "train" and count % 10 == 0:
            split = "dev"
        for number, edus in enumerate(_rst_sentences(decode(file.read_bytes(), str(file))), 1):
            yield split, sentence(f"{file.name}:{number}", edus)


GUM = Format(_read_gum)
RST_DT = Format(_read_rst_dt)
