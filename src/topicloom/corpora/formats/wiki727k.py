"""Wiki-727K's format (Koshorek 2018): a sentence on each line, and `========,LEVEL,TITLE.`"""

import lzma
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from topicloom.corpora.formats.base import Builder, Format, Inputs, Row, split_named_in, utf8
from topicloom.errors import UserError

_HEADING = re.compile(r"========,(\d+),(.*?)\.?")
_PLACEHOLDER = re.compile(r"\*\*\*(?:LIST|formula|codice)\*\*\*")


def _parse(data: bytes, name: str, where: object) -> Row:
    builder = Builder(name)
    for line in map(str.strip, utf8(data, where).split("\n")):
        if heading := _HEADING.fullmatch(line):
            level = max(int(heading[1]) - 1, 1)
            if heading.groups() == ("1", "preface"):
                builder.heading(0)
            else:
                builder.heading(level, heading[2])
        elif line.removesuffix(".") not in ("", "***LIST***"):
            builder.add([_PLACEHOLDER.sub("", line).strip() or "."])
    return split_named_in(*name.split("/")[:-1]), builder.document


def _read_files(inputs: Inputs) -> Iterator[Row]:
    for file in inputs.dealt(inputs.shuffled_files()):
        yield _parse(file.read_bytes(), inputs.name(file), file)


def _members(file: Path) -> Iterator[tuple[bytes, str, str]]:
    try:
        with tarfile.open(file) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would list them all
                hidden = member.name.rpartition("/")[2].startswith(".")
                if member.isfile() and not hidden and (content := archive.extractfile(member)):
                    yield content.read(), member.name, f"{file}/{member.name}"
    except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise UserError(f"{file}: not a whole tar archive ({error})") from error


def _read_archives(inputs: Inputs) -> Iterator[Row]:
    members = (member for file in inputs.files() for member in _members(file))
    return (_parse(*member) for member in inputs.dealt(members))


WIKI727K = Format(_read_files, shuffled=True, keep_single=False, rejoin=iter)
WIKI727K_ARCHIVE = Format(_read_archives, keep_single=False, rejoin=iter)
