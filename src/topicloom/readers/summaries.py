"""Dialogues with their summaries: JSON Lines, a JSON array, CSV or xlsx."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from topicloom.documents import Dialogue, Document, Turn
from topicloom.errors import UserError
from topicloom.readers.jsons import SUFFIXES, default_ids, scalar_text
from topicloom.readers.sheets import Table, as_list, table_or_records
from topicloom.readers.source import files_in, read_bytes
from topicloom.readers.turns import read_turns

log = logging.getLogger(__name__)

Cells = list[tuple[str, Any]]  # keys or headings, with their values

_SUFFIXES = (*SUFFIXES, ".csv", ".tsv", ".xlsx")
_HEADINGS = {
    "id": re.compile(r"id|fname"),
    "dialogue": re.compile(r"dialog(ue)?s?|conversations?|chat|transcript"),
    "summary": re.compile(r"summary\d*|summaries"),
}
_TRAINING = re.compile(r"(?<![a-z])train(ing)?(?![a-z])")
_HELD_OUT = re.compile(r"(?<![a-z])(test|dev|val|valid|validation)(?![a-z])")


def read_summarised(path: str | Path, encoding: str | None = None) -> list[Dialogue]:
    """The dialogues of a file, or of the files below a folder. "-" is standard input."""
    files = data_files(Path(path))
    names = [file.relative_to(path).as_posix() for file in files]
    training = [name for name in names if _TRAINING.search(name.lower())]
    held_out = [name for name in names if _HELD_OUT.search(name.lower()) and name not in training]
    if training and held_out:
        raise UserError(
            f"{path} holds {training[0]} and {held_out[0]}, which must not be mixed: name one file"
        )
    return [dialogue for file in files for dialogue in _read_file(str(file), encoding)]


def data_files(path: Path) -> list[Path]:
    """`path` itself, or the data files below it."""
    if not path.is_dir():
        return [path]
    files = [file for file in map(Path, files_in(path)) if file.suffix.lower() in _SUFFIXES]
    if not files:
        raise UserError(f"{path}: there is no JSON Lines, JSON, CSV or xlsx file in this folder")
    return files


def _read_file(name: str, encoding: str | None) -> list[Dialogue]:
    dialogues = []
    records = list(_records(name, encoding))
    ids = default_ids(name, [line for line, _ in records])
    for (line, cells), default_id in zip(records, ids, strict=True):
        dialogue = _dialogue(cells, default_id, f"{name}:{line}")
        if not dialogue.turns:  # SAMSum's own training file has one
            log.warning("%s:%d: this dialogue is empty, and is left out", name, line)
        elif not dialogue.summaries:
            raise UserError(f"{name}:{line}: this dialogue's summary is empty")
        else:
            dialogues.append(dialogue)
    if not dialogues:
        raise UserError(f"{name}: there are no dialogues in this file")
    return dialogues


def _records(name: str, encoding: str | None) -> Iterator[tuple[int, Cells]]:
    found = table_or_records(read_bytes(name), name, encoding, _rate)
    if not isinstance(found, Table):
        yield from ((line, list(record.items())) for line, record in found)
    elif found.header:
        _check_keys([(heading, None) for heading in found.header], f"{name}:{found.line}")
        for line, cells in found.rows:
            values = (cell if (items := as_list(cell)) is None else items for cell in cells)
            yield line, list(zip(found.header, values, strict=True))


def _rate(headings: list[str]) -> int:
    cells = [(heading, None) for heading in headings]
    return sum(bool(_values(cells, field)) for field in ("dialogue", "summary"))


def _values(cells: Iterable[tuple[str, Any]], field: str) -> list[Any]:
    pattern = _HEADINGS[field]
    return [value for key, value in cells if pattern.fullmatch(re.sub(r"[\W_]", "", key.lower()))]


def _check_keys(cells: Cells, place: str) -> None:
    for field in ("dialogue", "summary"):
        if not _values(cells, field):
            found = ", ".join(repr(key[:40]) for key, _ in cells[:12] if key) or "nothing"
            raise UserError(
                f"{place}: there is no '{field}' (found: {found}). Each JSON object or row "
                "needs a 'dialogue' and a 'summary'."
            )
    if len(_values(cells, "dialogue")) > 1:
        raise UserError(f"{place}: two keys or columns are named like 'dialogue': keep one")


def _dialogue(cells: Cells, default_id: str, place: str) -> Dialogue:
    _check_keys(cells, place)
    given = next(iter(_values(cells, "id")), None)
    summaries = [
        " ".join(scalar_text(item, "a summary", place).split())
        for value in _values(cells, "summary")
        for item in (value if isinstance(value, list) else [value])
    ]
    [said] = _values(cells, "dialogue")
    name = scalar_text(given, "an id", place) or default_id
    return Dialogue(name, _turns(read_turns(said, name, place)), [*filter(None, summaries)])


def _turns(chat: Document) -> list[Turn]:
    """What stands before the first name is nobody's turn."""
    named = next((block.start for block in chat.blocks if block.kind == "label"), len(chat.text))
    opening = chat.text[:named].rstrip()
    return [Turn("", opening), *chat.turns] if opening else chat.turns
