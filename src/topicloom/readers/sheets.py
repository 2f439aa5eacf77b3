"""Tables as people save them: CSV with any separator, or a workbook, perhaps under a title."""

import ast
import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any, NamedTuple

from topicloom.errors import UserError
from topicloom.readers.jsons import Records, is_json, json_records
from topicloom.readers.text import decode

Rows = Iterator[tuple[int, list[str]]]  # the line on which a row starts, and its trimmed cells
Rating = Callable[[list[str]], int]  # how many of a row's cells are column names

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
MAX_HEADER_ROW = 100
MAX_WORKBOOK_BYTES = 2**30  # unpacked
_MAX_CELL = 2**24
_PADDED = re.compile(r'(?:"([^"]*)"|((?:\\.)*))(0+)')  # number formats such as 000 and "E"000


class Table(NamedTuple):
    line: int  # of the header
    header: list[str]  # empty for a blank file
    rows: Rows  # each as wide as the header


def table_or_records(data: bytes, name: str, encoding: str | None, rate: Rating) -> Table | Records:
    """The file called `name`, whose form is told from its content."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name}: this is an .xls or a locked workbook: save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        rows = workbook_table(data, name, rate)
    elif is_json(text := decode(data, name, encoding), name):
        return json_records(text, name)
    else:
        rows = csv_table(text, name, rate)
    line, header = next(rows, (0, []))
    while header and not header[-1]:
        header.pop()
    return Table(line, header, _below(header, rows, name))


def as_list(cell: str) -> list[Any] | None:
    """The list in a cell, as pandas saves it."""
    try:
        is_list = re.fullmatch(r"""\[\s*(?:['"{\[(].*)?\]""", cell, re.DOTALL)
        return list(ast.literal_eval(cell)) if is_list else None
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        return None


def _below(header: list[str], rows: Rows, name: str) -> Rows:
    width = len(header)
    for line, cells in rows:
        if any(cells[width:]):
            raise UserError(
                f"{name}:{line}: this row has more cells than the header: "
                "put quotes round a cell that holds the separator"
            )
        if (cells := (cells + [""] * width)[:width]) != header:  # repeated where files were joined
            yield line, cells


def csv_table(text: str, name: str, rate: Rating) -> Rows:
    """The header and the rows below it, under the separator that gives the best header."""
    csv.field_size_limit(max(_MAX_CELL, csv.field_size_limit()))
    heads = {mark: _header(_csv_rows(text[:100_000], name, mark, False), rate) for mark in ",;\t|"}
    mark = max(heads, key=lambda mark: heads[mark][0])
    return (row for row in _csv_rows(text, name, mark, True) if row[0] >= heads[mark][1])


def workbook_table(data: bytes, name: str, rate: Rating) -> Rows:
    """The header and the rows below it, from the sheet with the best header."""
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_WORKBOOK_BYTES:
            raise UserError(f"{name}: the workbook unpacks to over 1 GB: save it as CSV")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        heads = [(*_header(_sheet_rows(sheet), rate), sheet) for sheet in shown]
        best, line, sheet = max(heads, key=lambda head: head[0])
        if best > 1 and len(tied := [head[2].title for head in heads if head[0] == best]) > 1:
            raise UserError(
                f"{name}: sheets '{tied[0]}' and '{tied[1]}' both hold a table: keep one"
            )
        yield from (row for row in _sheet_rows(sheet) if row[0] >= line)
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise UserError(f"{name}: this is not a readable .xlsx workbook ({error})") from error


def _header(rows: Rows, rate: Rating) -> tuple[int, int]:
    """The rating and line of the first best row."""
    rated = [(rate(cells), line) for line, cells in islice(rows, MAX_HEADER_ROW)]
    return max(rated, key=lambda row: row[0], default=(0, 0))


def _csv_rows(text: str, name: str, mark: str, strict: bool) -> Rows:
    lines = (found[0] for found in re.finditer(r"[^\r\n]*(?:\r+\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f'{name}:{line}: a cell opens with " and does not end with one ({error})'
        ) from error


def _sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs record too small a size
    for line, row in enumerate(sheet.iter_rows(), 1):
        if any(cells := [_displayed(cell).strip() for cell in row]):
            yield line, cells


def _displayed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        if padded := _PADDED.fullmatch(cell.number_format):
            prefix = padded[1] or (padded[2] or "").replace("\\", "")
            return prefix + str(int(value)).zfill(len(padded[3]))
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")
