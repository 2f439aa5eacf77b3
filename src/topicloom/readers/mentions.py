"""Texts to link: one a line or a row, plain or as JSON with their mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topicloom.errors import UserError
from topicloom.readers import sheets
from topicloom.readers.jsons import default_ids, is_json, is_json_lines, json_records, line_records
from topicloom.readers.source import files_in, read_bytes, read_text

_NIL = re.compile(r"NIL(_.+)?")
_TEXT_HEADINGS = ("text", "texts", "文本", "title", "titles", "headline", "标题", "標題")


@dataclass(frozen=True, slots=True)
class Span:
    """A mention as it was given. It is NIL if it is `labelled` and has no `gold` entity."""

    start: int
    end: int
    labelled: bool = False
    gold: str | None = None
    nil_types: tuple[str, ...] = ()
    candidates: tuple[str, ...] | None = None  # None leaves them to the aliases
    ordered: bool = True  # whether the likeliest of them comes first


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    text: str
    spans: tuple[Span, ...] | None = None  # None leaves it to the linker to find the mentions


def passages_in(path: str | Path, encoding: str | None = None) -> list[Passage]:
    """The texts in a file, or in all the files of a folder."""
    files = files_in(path)
    return [one for file in files for one in read_passages(read_text(file, encoding), file)]


def stream_passages(path: Path) -> Iterator[Passage]:
    """The texts in a file. Only JSON Lines is not read whole."""
    with path.open("rb") as file:
        if is_json_lines(file):
            for line, record in line_records(file, str(path)):
                yield passage(record, f"{path}:{line}", f"{path}:{line}")
        else:
            yield from passages_in(path)


def table_passages(name: str, encoding: str | None = None) -> list[Passage]:
    """The texts in a column of a CSV file or a workbook."""

    def rate(cells: list[str]) -> int:
        return sum(cell.lower() in (*_TEXT_HEADINGS, "id") for cell in cells)

    table = sheets.table_or_records(read_bytes(name), name, encoding, rate)
    header = [cell.lower() for cell in table.header] if isinstance(table, sheets.Table) else []
    heading = next((each for each in _TEXT_HEADINGS if each in header), None)
    if heading is None or not isinstance(table, sheets.Table):
        raise UserError(f"{name}: a table of texts needs a column headed 'text' or 'title'")
    rows = ((line, dict(zip(header, cells, strict=True))) for line, cells in table.rows)
    return [
        Passage(row.get("id") or f"{name}:{line}", row[heading])
        for line, row in rows
        if row[heading]
    ]


def read_passages(text: str, name: str) -> list[Passage]:
    """The texts in the decoded file called `name`."""
    if is_json(text, name):
        records = list(json_records(text, name))
    else:
        lines = enumerate(re.split(r"\r*\n|\r", text), 1)
        records = [(number, {"text": line}) for number, line in lines if line.strip()]
    ids = default_ids(name, [line for line, _ in records])
    return [
        passage(record, f"{name}:{line}", default_id)
        for (line, record), default_id in zip(records, ids, strict=True)
    ]


def passage(record: dict[str, Any], place: str, default_id: str) -> Passage:
    """A text from a CCKS line or from a line of our own output. `place` names it in errors."""
    text, sentences = record.get("text"), record.get("sentences")
    if text is None and isinstance(sentences, list) and all(isinstance(s, str) for s in sentences):
        text = "\n".join(sentences)
    if not isinstance(text, str):
        raise UserError(f'{place}: this line has no "text"')
    identifier = str(record.get("id", record.get("text_id", default_id)))
    mentions = record.get("mentions", record.get("mention_data"))
    if mentions is None:
        return Passage(identifier, text)
    if not isinstance(mentions, list) or not all(isinstance(m, dict) for m in mentions):
        raise UserError(f"{place}: the mentions must be a list of objects")
    return Passage(identifier, text, tuple(_span(mention, text, place) for mention in mentions))


def as_record(passage: Passage) -> dict[str, Any]:
    """The line that reads back as `passage`."""

    def mention(span: Span) -> dict[str, Any]:
        fields: dict[str, Any] = {"start": span.start, "end": span.end}
        if span.labelled:
            fields["id"] = "|".join(f"NIL_{kind}" for kind in span.nil_types) or span.gold
        if span.candidates is not None:
            fields |= {"candidates": span.candidates, "ordered": span.ordered}
        return fields

    mentions = None if passage.spans is None else [mention(span) for span in passage.spans]
    return {"id": passage.id, "text": passage.text, "mentions": mentions}


def _span(mention: dict[str, Any], text: str, place: str) -> Span:
    words: Any = mention.get("text", mention.get("mention"))
    try:
        start = int(str(mention.get("start", mention.get("offset"))))
        end = int(str(mention["end"])) if "end" in mention else start + len(words)
    except (ValueError, TypeError) as error:
        raise UserError(
            f"{place}: a mention needs 'start' and 'end' as integers, or 'offset' and 'mention'"
        ) from error
    if not 0 <= start < end <= len(text):
        raise UserError(
            f"{place}: offsets {start} to {end} mark no part of a text of {len(text)} characters"
        )
    if words is not None and text[start:end] != words:
        raise UserError(
            f"{place}: the mention '{words}' is not at offset {start}, where the text has "
            f"'{text[start:end]}'. Offsets count characters from 0."
        )
    candidates = _candidates(mention.get("candidates"), place)
    ordered = mention.get("ordered") is not False
    if "id" not in mention and "kb_id" not in mention:
        return Span(start, end, candidates=candidates, ordered=ordered)
    label = mention.get("id", mention.get("kb_id"))
    gold = "" if label is None else str(label).strip()
    if gold and not _NIL.fullmatch(gold):
        return Span(start, end, True, gold, (), candidates, ordered)
    types = [part.strip().removeprefix("NIL_") for part in gold.split("|") if "NIL_" in part]
    return Span(start, end, True, None, tuple(types), candidates, ordered)


def _candidates(given: Any, place: str) -> tuple[str, ...] | None:
    if given is None:
        return None
    if isinstance(given, list | tuple):
        ids = [item.get("id") if isinstance(item, dict) else item for item in given]
        if all(isinstance(item, str | int) for item in ids):
            return tuple(dict.fromkeys(str(item).strip() for item in ids))
    raise UserError(f"{place}: 'candidates' must be a list of ids, or of objects with an 'id'")
