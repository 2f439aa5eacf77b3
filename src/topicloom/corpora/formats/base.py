"""What a corpus format is, and what its readers share."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

from topicloom.corpora.registry import FORMATS
from topicloom.corpora.shards import WHOLE, Shard
from topicloom.documents import Section, Segmented, Split
from topicloom.errors import UserError, unknown_name
from topicloom.readers.source import files_in
from topicloom.readers.text import decode

Row = tuple[Split | None, Segmented]  # a document, with the split that its corpus gives it

_SPLIT_NAMES: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}


@dataclass(frozen=True)
class Inputs:
    """The files that a reader is asked for."""

    root: Path  # a folder, or a single file
    pattern: str = "*"
    language: str | None = None
    seed: int = 0
    threads: int = 1
    shard: Shard = WHOLE
    encoding: str | None = None  # of the formats that users write; None detects it

    def dealt[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        """This shard's share, when all are dealt out like cards."""
        return islice(items, self.shard.number, None, self.shard.total)

    def name(self, file: Path) -> str:
        return file.name if file == self.root else file.relative_to(self.root).as_posix()

    def files(self) -> list[Path]:
        """The files that match, in name order. Hidden files and folders are left out."""
        if self.root.is_file():
            return [self.root]
        if not self.root.is_dir():
            raise UserError(f"{self.root}: no such file or folder")
        found = sorted(map(Path, files_in(self.root)), key=self.name)
        files = [file for file in found if fnmatchcase(self.name(file), self.pattern)]
        if not files:
            raise UserError(f"{self.root}: no file matches '{self.pattern}'")
        return files

    def text(self, file: Path) -> str:
        return decode(file.read_bytes(), str(file), self.encoding)

    def shuffled_files(self) -> list[Path]:
        def rank(file: Path) -> bytes:
            return hashlib.sha256(f"{self.seed} {self.name(file)!a}".encode()).digest()

        return sorted(self.files(), key=rank)


@dataclass(frozen=True)
class Format:
    read: Callable[[Inputs], Iterator[Row]]
    shuffled: bool = False  # rows come in a seeded random order, so reading may stop early
    keep_single: bool = True  # documents of one section stay in the corpus
    embedded: Callable[[], Path] | None = None  # finds its files, if they come with a package
    # Applied to the rows of its shards once they are back in order, if it reads shards at all.
    rejoin: Callable[[Iterator[Row]], Iterator[Row]] | None = None


def load_format(name: str) -> Format:
    if name not in FORMATS:
        raise UserError(unknown_name("corpus format", name, FORMATS))
    return resolve_name(FORMATS[name])


def split_named_in(*names: str) -> Split | None:
    """The split that a name such as 'val' or 'en_city_train' ends in. The last name wins."""
    splits = (_SPLIT_NAMES.get(name.lower().rpartition("_")[2]) for name in reversed(names))
    return next(filter(None, splits), None)


def utf8(data: bytes, name: object) -> str:
    """Decode a file of a format that is UTF-8 by definition."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}:{line}: not UTF-8 text, which this format must be") from error
    return text.replace("\r\n", "\n")


class Builder:
    """Collects headings and units in reading order into a document with no empty section."""

    def __init__(self, id: str, first_level: int = 0) -> None:
        self.document = Segmented(id, [])
        self._opening: Section | None = Section(0, first_level)

    def heading(self, level: int = 1, title: str = "", label: str = "") -> None:
        # A section whose text all lies in its sub-sections still opens here.
        if self._opening is None or not 0 < self._opening.level < level:
            self._opening = Section(0, level, title, label)

    def add(self, units: list[str], *, paragraph: bool = False) -> None:
        if not units:
            return
        position = len(self.document.units)
        if self._opening is not None:
            self.document.sections.append(replace(self._opening, start=position))
            self._opening = None
        if paragraph:
            self.document.paragraphs.append(position)
        self.document.units.extend(units)
